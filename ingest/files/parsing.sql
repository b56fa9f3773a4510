-- How DuckDB reads the values that can mean only one thing. The rest give null, and are read in Python.

-- A lookup in a string is far faster than timezone(), and unlike a list it is cheap to plan.
-- It needs the statistics optimizer, which tells DuckDB that the string is ASCII.
create macro from_local(moment) as moment - to_minutes(15 * try_cast(
    substr(getvariable('daily_offsets'), 3 * (moment::date - date '2000-01-01') + 1, 3) as integer
));

create macro utc_time(cell) as
    case when ends_with(cell, 'Z') and cell like '20__-__-_____:__:__%' then try_cast(cell as timestamp) end;

create macro zoned_time(cell) as case
    when regexp_full_match(cell, '20\d\d-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?[+-](0\d|1[0-4])(:?[0-5]\d)?')
        then make_timestamp(epoch_us(try_cast(cell as timestamptz)))
    when regexp_full_match(cell, '[1-3]\d{9}(\.\d{1,6})?')
        then make_timestamp((try_cast(cell as decimal(18, 6))::decimal(28, 6) * 1000000)::bigint)
    when regexp_full_match(cell, '[1-3]\d{12}') then epoch_ms(try_cast(cell as bigint))
    when regexp_full_match(cell, '[1-3]\d{15}(\d{3})?') then make_timestamp(try_cast(cell[:16] as bigint))
end;

create macro wall_time(cell) as case
    when cell like '20__-__-__ __:__:__.%' and strlen(cell) <= 26 then try_strptime(cell, '%Y-%m-%d %H:%M:%S.%f')
    when regexp_full_match(cell, '20\d\d-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?)?') then try_cast(cell as timestamp)
    when regexp_full_match(cell, '\d\d\.\d\d\.20\d\d \d\d:\d\d(:\d\d)?')
        then try_strptime(cell, ['%d.%m.%Y %H:%M:%S', '%d.%m.%Y %H:%M'])
end;

-- Where commas mark decimals, 1.234 is over a thousand.
create macro may_be_grouped(cell) as
    case when contains(cell, '.') then regexp_full_match(cell, '\s*[+-]?[1-9]\d{0,2}\.\d{3}\s*') else false end;

create macro finite(number) as case when isfinite(number) then number end;

-- Without a point or a negative exponent it is whole, which saves parsing it three times.
create macro whole(cell, number) as case
    when not (contains(cell, '.') or contains(cell, '-')) then try_cast(number as bigint)
    when number = floor(number) and not may_be_grouped(cell) then try_cast(number as bigint)
end;

create macro starts_with_digit(cell) as cell >= '0' and cell < ':';

create macro is_clean(cell) as cell >= '!' and cell[-1] >= '!' and strlen(cell) = length(cell);

-- Names that look the same must be the same: no odd spaces, colour codes or accents stored apart.
create macro cleaned(cell) as case
    when is_clean(cell) then cell
    else regexp_replace(
        replace(nfc_normalize(cell), chr(160), ' '), '^[\s\pZ]+|[\s\pZ]+$|\x1b\[[\d;]*m|[\x00\x1a\x{200b}\x{feff}]', '', 'g'
    )
end;
