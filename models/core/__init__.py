"""What everything else stands on: settings, kinds of input, days, errors and the running of SQL."""
