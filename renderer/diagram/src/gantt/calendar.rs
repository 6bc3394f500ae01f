//! Dates, as days since 1970 with a fraction for the time of day.

pub const WEEKDAYS: [&str; 7] =
    ["thursday", "friday", "saturday", "sunday", "monday", "tuesday", "wednesday"];

/// `2025-03-01`, `2025-03`, `14:30`, or a date and a time.
pub fn date(text: &str) -> Option<f64> {
    let (day, time) = match text.split_once([' ', 'T']) {
        Some(both) => both,
        None if text.contains(':') => ("1970-01-01", text),
        None => (text, "0:0"),
    };
    let numbers = |text: &str| {
        text.split(['-', '/', ':'])
            .map(|it| it.parse::<u16>().ok().map(i64::from))
            .collect::<Option<Vec<_>>>()
    };
    let (year, month, day) = match numbers(day)?[..] {
        [year, month] => (year, month, 1),
        [year, month, day] => (year, month, day),
        _ => return None,
    };
    let seconds = match numbers(time)?[..] {
        [hour @ 0..=24, minute @ 0..60] => hour * 3600 + minute * 60,
        [hour @ 0..24, minute @ 0..60, second @ 0..60] => hour * 3600 + minute * 60 + second,
        _ => return None,
    };
    let is_valid =
        (1000..=9999).contains(&year) && (1..=12).contains(&month) && (1..=31).contains(&day);
    if !is_valid {
        return None;
    }
    let days = first_of_month(year * 12 + month - 1) + day - 1;
    Some(days as f64 + seconds as f64 / 86_400.0)
}

/// In days.
pub fn duration(text: &str) -> Option<f64> {
    let units = [
        ("s", 1.0 / 86_400.0),
        ("m", 1.0 / 1440.0),
        ("h", 1.0 / 24.0),
        ("d", 1.0),
        ("w", 7.0),
        ("M", 30.0),
        ("y", 365.0),
    ];
    let days = units
        .iter()
        .find_map(|(unit, days)| Some(text.strip_suffix(unit)?.parse::<f64>().ok()? * days));
    days.filter(|days| (0.0..20_000.0).contains(days))
}

/// `months` count from the January of year 0.
pub fn first_of_month(months: i64) -> i64 {
    // A year that starts in March has its leap day last.
    let (year, month) = ((months - 2) / 12, (months - 2) % 12);
    365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 - 719_468
}

pub fn month_of(day: i64) -> i64 {
    let mut months = 1970 * 12 + (day as f64 / 30.436_875) as i64 + 2;
    while first_of_month(months) > day {
        months -= 1;
    }
    months
}

pub fn day_text(date: f64) -> String {
    let day = (date + 1e-6).floor() as i64;
    let months = month_of(day);
    format!("{}-{:02}-{:02}", months / 12, months % 12 + 1, day - first_of_month(months) + 1)
}

pub fn time_text(date: f64) -> String {
    let minutes = ((date * 1440.0 + 1e-3).floor() as i64).rem_euclid(1440);
    format!("{:02}:{:02}", minutes / 60, minutes % 60)
}
