-- The statements that empty an in-memory database of all but its macros.
select format('detach "{}"', database_name) from duckdb_databases() where not internal and database_name <> 'memory'
union all
select format('drop schema memory."{}" cascade', schema_name)
from duckdb_schemas()
where database_name = 'memory' and schema_name <> 'main'
union all
select format('drop view memory.main."{}"', view_name)
from duckdb_views()
where database_name = 'memory' and schema_name = 'main' and not internal
union all
select format('drop table memory.main."{}"', table_name)
from duckdb_tables()
where database_name = 'memory' and schema_name = 'main'
