//! The numbered values of a DXF file, from its text form or its binary one.

const BINARY_SENTINEL: &[u8] = b"AutoCAD Binary DXF\r\n\x1a\0";

#[derive(Clone, Copy)]
pub struct Group<'a> {
    pub code: i32,
    value: Value<'a>,
    /// The line of a text file, or the byte of a binary one.
    place: usize,
}

#[derive(Clone, Copy)]
enum Value<'a> {
    Text(&'a [u8]),
    Number(f64),
}

impl<'a> Group<'a> {
    /// Undecoded, since only the header knows the code page.
    pub fn text(&self) -> &'a [u8] {
        match self.value {
            Value::Text(text) => text,
            Value::Number(_) => b"",
        }
    }

    pub fn number(&self) -> Result<f64, String> {
        match self.value {
            Value::Number(number) if number.is_finite() => Ok(number),
            Value::Number(number) => Err(format!("byte {} has `{number}` where a number belongs", self.place)),
            Value::Text(text) => {
                let text = String::from_utf8_lossy(text);
                let number = text.parse::<f64>().ok().filter(|number| number.is_finite());
                number.ok_or_else(|| format!("line {} has `{text:.40}` where a number belongs", self.place))
            }
        }
    }
}

/// Ends early where the file is cut short.
pub fn groups(bytes: &[u8]) -> Box<dyn Iterator<Item = Result<Group<'_>, String>> + '_> {
    match bytes.strip_prefix(BINARY_SENTINEL) {
        // The first code is 0, which takes one byte up to R12 and two from then on.
        Some(rest) => Box::new(Binary { rest, length: bytes.len(), has_wide_codes: rest.starts_with(&[0, 0]) }),
        None => Box::new(text_groups(bytes)),
    }
}

fn text_groups(bytes: &[u8]) -> impl Iterator<Item = Result<Group<'_>, String>> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_end();
    let line_end = if bytes.contains(&b'\n') { b'\n' } else { b'\r' };
    let lines = bytes.split(move |&byte| byte == line_end).map(<[u8]>::trim_ascii);
    let mut lines = lines.zip(1_usize..).skip_while(|(line, _)| line.is_empty());
    std::iter::from_fn(move || {
        let ((code, code_line), (value, place)) = (lines.next()?, lines.next()?);
        let code = String::from_utf8_lossy(code);
        Some(code.parse().map(|code| Group { code, value: Value::Text(value), place }).map_err(|_| {
            let found = code.chars().take(40).collect::<String>();
            format!("it is not valid DXF: line {code_line} has {found:?} where a group code belongs")
        }))
    })
}

struct Binary<'a> {
    rest: &'a [u8],
    length: usize,
    has_wide_codes: bool,
}

impl<'a> Binary<'a> {
    fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.rest.split_off(..count)
    }

    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.bytes(N)?.try_into().ok()
    }

    fn code(&mut self) -> Option<i32> {
        const WIDE_CODE_FOLLOWS: u8 = 255;
        if !self.has_wide_codes {
            let [code] = self.array()?;
            if code != WIDE_CODE_FOLLOWS {
                return Some(code.into());
            }
        }
        Some(u16::from_le_bytes(self.array()?).into())
    }
}

impl<'a> Iterator for Binary<'a> {
    type Item = Result<Group<'a>, String>;

    fn next(&mut self) -> Option<Self::Item> {
        let place = self.length - self.rest.len();
        let code = self.code()?;
        let value = match code {
            10..=59 | 110..=149 | 210..=239 | 460..=469 | 1010..=1059 => {
                Value::Number(f64::from_le_bytes(self.array()?))
            }
            60..=79 | 170..=179 | 270..=289 | 370..=389 | 400..=409 | 1060..=1070 => {
                Value::Number(i16::from_le_bytes(self.array()?).into())
            }
            90..=99 | 420..=429 | 440..=459 | 1071 => Value::Number(i32::from_le_bytes(self.array()?).into()),
            160..=169 => Value::Number(i64::from_le_bytes(self.array()?) as f64),
            290..=299 => Value::Number(u8::from_le_bytes(self.array()?).into()),
            310..=319 | 1004 => {
                let [count] = self.array()?;
                Value::Text(self.bytes(count.into())?)
            }
            0..=9 | 100..=109 | 300..=439 | 470..=481 | 999..=1009 => {
                let end = self.rest.iter().position(|&byte| byte == 0)?;
                Value::Text(self.bytes(end + 1)?[..end].trim_ascii())
            }
            _ => return Some(Err(format!("it is not valid DXF: byte {place} has {code} where a group code belongs"))),
        };
        Some(Ok(Group { code, value, place }))
    }
}
