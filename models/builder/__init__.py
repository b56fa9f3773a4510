"""Works out the published tables from the loads, for the days that changed."""
