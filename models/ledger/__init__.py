"""The accounting rules, as steps of SQL in a folder for each job."""
