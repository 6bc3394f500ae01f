//! The colours that a diagram asks for. Only a hue and a saturation are taken from one: the theme
//! sets its lightness and the colour of text, so no style can hide a label or a line.

const NAMED: &str = "aqua 0ff beige f5f5dc black 000 blue 00f brown a52a2a coral ff7f50 crimson dc143c \
    cyan 0ff darkblue 008 darkgreen 060 darkred 800 gold ffd700 gray 888 green 080 grey 888 \
    lavender e6e6fa lightblue add8e6 lightcoral f08080 lightcyan e0ffff lightgray ddd \
    lightgreen 90ee90 lightgrey ddd lightpink ffb6c1 lightyellow ffffe0 lime 0f0 magenta f0f \
    navy 008 none fff orange ffa500 pink ffc0cb purple 808 red f00 salmon fa8072 silver ccc \
    skyblue 87ceeb teal 088 tomato ff6347 transparent fff violet ee82ee white fff yellow ff0";

#[derive(Clone, Copy, PartialEq)]
pub struct Colour {
    pub hue: f64,
    /// From 0 to 100.
    pub saturation: f64,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Paint {
    pub fill: Option<Colour>,
    pub stroke: Option<Colour>,
    pub is_dashed: bool,
    pub is_thick: bool,
}

impl Paint {
    pub fn filled(fill: Option<Colour>) -> Paint {
        Paint { fill, ..Paint::default() }
    }

    /// One of a row of colours that can be told apart.
    pub fn numbered(number: usize) -> Paint {
        let hue = [155.0, 212.0, 38.0, 275.0, 4.0, 185.0, 75.0, 322.0][number % 8];
        Paint::filled(Some(Colour { hue, saturation: 58.0 }))
    }

    /// Reads `fill:#f9f,stroke:#333`. The flag is false if it has anything that isn't a plain style.
    pub fn read(declarations: &str) -> (Paint, bool) {
        let (mut paint, mut is_plain, mut depth) = (Paint::default(), true, 0);
        let ends_one = |character| {
            depth += i32::from(character == '(') - i32::from(character == ')');
            depth == 0 && matches!(character, ',' | ';')
        };
        for declaration in declarations.split(ends_one) {
            let (name, value) = declaration.split_once(':').unwrap_or(("", declaration));
            let value = value.trim().trim_end_matches("!important").trim();
            let number = |word: &str| word.trim_end_matches("px").parse::<f32>().ok();
            let are_numbers =
                value.len() < 16 && value.split_whitespace().all(|it| number(it).is_some());
            match (name.trim(), Colour::read(value)) {
                ("fill", Some(colour)) => paint.fill = Some(colour),
                ("stroke", Some(colour)) => paint.stroke = Some(colour),
                ("color", Some(_)) => {}
                ("stroke-width", _) if are_numbers => paint.is_thick = number(value) > Some(2.0),
                ("stroke-dasharray", _) if are_numbers => paint.is_dashed = value != "0",
                ("" | "rx" | "ry" | "font-size", _) if are_numbers => {}
                ("font-weight" | "font-style", _) if ["bold", "italic"].contains(&value) => {}
                _ => is_plain = false,
            }
        }
        (paint, is_plain)
    }

    pub fn over(self, under: Paint) -> Paint {
        Paint {
            fill: self.fill.or(under.fill),
            stroke: self.stroke.or(under.stroke),
            is_dashed: self.is_dashed || under.is_dashed,
            is_thick: self.is_thick || under.is_thick,
        }
    }

    /// As CSS. `lightness` is that of the fill, in the light theme and in the dark one.
    pub fn css(self, lightness: [u8; 2]) -> String {
        let mut css = String::new();
        if let Some(fill) = self.fill {
            css += &format!("fill:{};", fill.css(lightness));
        }
        let coloured = self.stroke.filter(|stroke| stroke.saturation > 10.0);
        if let Some(stroke) = coloured.or(self.fill).or(self.stroke) {
            css += &format!("stroke:{};", stroke.css([42, 58]));
        }
        if self.is_dashed {
            css += "stroke-dasharray:5 4;";
        }
        if self.is_thick {
            css += "stroke-width:2.6;";
        }
        css
    }
}

impl Colour {
    pub fn read(text: &str) -> Option<Colour> {
        let text = text.to_ascii_lowercase();
        let mut names = NAMED.split_whitespace();
        let named = std::iter::from_fn(|| names.next().zip(names.next())).find(|it| it.0 == text);
        let [red, green, blue] = match named.map(|(_, hex)| hex).or(text.strip_prefix('#')) {
            Some(hex) => hexadecimal(hex)?,
            None => {
                let list = text.strip_prefix("rgba(").or(text.strip_prefix("rgb("))?;
                let numbers = list.strip_suffix(')')?.split(',').map(|it| it.trim().parse().ok());
                let numbers: Vec<f64> = numbers.collect::<Option<_>>()?;
                if numbers.len() > 4 || !numbers.iter().all(|it| (0.0..=255.0).contains(it)) {
                    return None;
                }
                numbers.first_chunk()?.map(|channel| channel / 255.0)
            }
        };
        let (most, least) = (red.max(green).max(blue), red.min(green).min(blue));
        let chroma = most - least;
        if chroma < 0.02 {
            return Some(Colour { hue: 0.0, saturation: 0.0 });
        }
        let sixths = if most == red {
            (green - blue) / chroma + 6.0
        } else if most == green {
            (blue - red) / chroma + 2.0
        } else {
            (red - green) / chroma + 4.0
        };
        let saturation = 100.0 * chroma / (1.0 - (most + least - 1.0).abs());
        Some(Colour { hue: sixths * 60.0 % 360.0, saturation })
    }

    fn css(self, [light, dark]: [u8; 2]) -> String {
        let hue = self.hue as u32;
        let [by_day, by_night] = [72.0, 42.0].map(|most| self.saturation.min(most) as u32);
        format!("light-dark(hsl({hue} {by_day}% {light}%),hsl({hue} {by_night}% {dark}%))")
    }
}

fn hexadecimal(hex: &str) -> Option<[f64; 3]> {
    let digits: Vec<u32> = hex.chars().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
    match digits.len() {
        3 | 4 => Some([0, 1, 2].map(|at| f64::from(digits[at]) / 15.0)),
        6 | 8 => Some([0, 2, 4].map(|at| f64::from(digits[at] * 16 + digits[at + 1]) / 255.0)),
        _ => None,
    }
}
