-- One row per statement that was ever closed. Only admins get the columns of its record.
from statements left join statement_records using (id) order by month, id
