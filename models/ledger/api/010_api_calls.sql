-- One row an hour and kind of hosted call.
from published_usage_api_calls where day between $first_day and $last_day
