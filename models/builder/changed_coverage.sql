select distinct day from ((from coverage except from coverage_before) union all (from coverage_before except from coverage))
