-- A file can have too many unparsed values for Python, so it parses one sample of all those with the same format.
-- A time's is its day at noon, and a number's is its shape. `like_*` gives the value from what its sample showed:
-- that noon in UTC, or the decimal mark.

create macro zone_word(cell) as if(ends_with(cell, ' UTC') or ends_with(cell, ' GMT'), right(cell, 4), '');

create macro day_text(cell) as rtrim(split_part(cell, ':', 1), '0123456789');

create macro time_sample(cell) as case
    when strlen(cell) < 80 and regexp_full_match(
        cell, '[^:]+ (([01]?\d|2[0-3])(:[0-5]\d){1,2}|(0?\d|1[0-2])(:[0-5]\d){1,2} ?[AaPp][Mm])( UTC| GMT)?'
    ) then day_text(cell) || '12:00' || zone_word(cell)
end;

create macro time_of_day(clock) as case
    when ends_with(clock, 'm') or ends_with(clock, 'M')
        then try_strptime(clock, ['%I:%M %p', '%I:%M:%S %p', '%I:%M%p', '%I:%M:%S%p'])::time
    else try_cast(clock as time)
end;

-- Not next to a change of the clocks.
create macro like_time(cell, noon, is_local) as case
    when not is_local or from_local(noon) is not null and from_local(noon + interval 12 hours) is not null
        then noon - interval 12 hours + to_microseconds(epoch_us(
            time_of_day(cell[length(day_text(cell)) + 1 : length(cell) - length(zone_word(cell))])
        ))
end;

create macro number_sample(cell) as
    case when regexp_full_match(cell, '-?\d[\d.,]{0,10}\d') then translate(cell, '23456789', '11111111') end;

create macro like_number(cell, mark) as case mark
    when 'comma' then replace(replace(cell, '.', ''), ',', '.')
    when 'point' then replace(cell, ',', '')
end;
