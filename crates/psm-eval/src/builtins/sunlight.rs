//! The sun and the sky, and how much of them reaches a shape.

use std::sync::Arc;

use glam::DVec3;
use psm_geometry::Number;
use psm_model::Location;
use psm_scene::Scene;
use psm_scene::light::{Date, Day, Sun, Weather, date_and_time, time_of_day};
use psm_syntax::Diagnostic;

use super::declare::{Angle, Context, InOrder, builtins, object};
use super::scenes::{face_of, not_negative};
use crate::failure::{Failure, Result};
use crate::value::ShapeRef;

/// So many rays from one point are worth about one step.
const RAYS_PER_STEP: usize = 4;
const MOST_CELLS: f64 = 1e7;
/// In kilometres, from a weather station.
const FARTHEST_STATION: f64 = 300.0;

/// Read once for all sites.
#[derive(Debug)]
struct SharedWeather(Arc<Weather>);

impl SharedWeather {
    fn is_same(&self, other: &SharedWeather) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

object!(Sun, Sun, |sun| format!("the sun of {}", sun.date()), alike if Sun::eq);
object!(SharedWeather, Weather, |weather| format!("the weather of {}", weather.0.name()), alike if SharedWeather::is_same);

builtins!(
    /// Says where the plan lies, in place of what the site file says. `north` is the angle from the plan's north to true
    /// north, anticlockwise. Said in `before`, it holds for all sites.
    #[example("location(51.5deg, -0.1deg);", r#"format(sunPath("06-21").hours, 1) => 16.3"#)]
    fn location(
        context: &mut InOrder,
        latitude: Angle,
        longitude: Angle,
        #[default(Angle(0.0))] north: Angle,
    ) -> Result<()> {
        context.set_location(Location { latitude: latitude.0, longitude: longitude.0, north: north.0 })
    }

    /// The sun of one day, every `step` minutes while it is higher than `minAltitude`. A date is `"03-21"`, in 2025, or
    /// `"2028-02-29"`. Times are solar, unless `utcOffset` gives the hours by which a clock is ahead of UTC.
    #[example("location(45deg, 0);", r#"sunPath("03-21", from: "10:00", to: "14:30").hours => 4.5"#)]
    fn sunPath(
        context: &mut Context,
        date: &str,
        #[default(5.0)] step: f64,
        #[default(Angle(0.0))] minAltitude: Angle,
        #[default("00:00")] from: &str,
        #[default("24:00")] to: &str,
        utcOffset: Option<f64>,
    ) -> Result<Sun> {
        let (date, times) = (Date::parse(date)?, time_of_day(from)?..time_of_day(to)?);
        let sun = Sun::path(day(context, date, utcOffset)?, times, step, minAltitude.0)?;
        context.spend(8 * sun.ray_count()).map(|()| sun)
    }

    /// How long it shines on open ground.
    #[example("location(0, 0);", r#"sunPath("03-21").hours => 12"#)]
    #[property]
    fn hours(this: &Sun) -> f64 {
        this.hours()
    }

    /// The unit direction to the sun at a time such as `"06-21 15:00"`. At night it points below the horizon.
    #[example("location(51.5deg, 0);", r#"format(asin(sunDirection("06-21 12:00")[1]) / 1deg, 1) => 61.9"#)]
    fn sunDirection(context: &mut Context, time: &str, utcOffset: Option<f64>) -> Result<DVec3> {
        let (date, minutes) = date_and_time(time)?;
        Ok(day(context, date, utcOffset)?.sun_direction(minutes))
    }

    /// A year's sun and sky, from an EPW file.
    #[example(r#"weather("even.epw") => the weather of Even"#)]
    fn weather(context: &mut Context, file: &str) -> Result<SharedWeather> {
        let weather = context.read_weather(file)?;
        let distance = context.place().map_or(0.0, |place| place.kilometres_to(&weather.place()));
        if distance > FARTHEST_STATION {
            context.warn(|| {
                Diagnostic::warning(None, format!("{file} is for {}, {distance:.0} km from here", weather.name()))
                    .with_hint("its own sun and sky are used; take the file of a nearer station")
            });
        }
        Ok(SharedWeather(weather))
    }

    /// The hours of direct sun at the centroid of a shape's face: a sheet itself, or the front of a solid.
    #[example("location(0, 0);", r#"scene().sunHours(shape { face("right") }, sunPath("03-21")) => 6"#)]
    fn sunHours(context: &mut Context, this: &Scene, shape: &ShapeRef, sun: &Sun) -> Result<f64> {
        context.spend(sun.ray_count() / RAYS_PER_STEP)?;
        Ok(this.sun_hours(face_of(context, shape)?.centre()?, sun))
    }

    /// The share of a shape's face that gets at least so many hours of sun, judged in cells at most `cell` wide.
    #[example(
        "location(0, 0);",
        r#"rules { a :: T(2.5, 0.1, 0) I("rect", {5, 10}) awning.; }"#,
        r#"scene().sunlitShare(shape { I("rect", {10, 4}) }, sunPath("03-21")) => 0.5"#
    )]
    fn sunlitShare(
        context: &mut Context,
        this: &Scene,
        shape: &ShapeRef,
        sun: &Sun,
        #[default(2.0)] hours: f64,
        #[default(1.0)] cell: f64,
    ) -> Result<f64> {
        let (face, hours) = (face_of(context, shape)?, not_negative(hours, "hours")?);
        let cells = if cell > 0.0 { face.cell_count(cell) } else { f64::INFINITY };
        if cells > MOST_CELLS {
            let message = format!("cells of {} m would be more than 10 million here, which is the limit", Number(cell));
            return Err(Failure::new(message).hint("give a larger `cell`"));
        }
        context.spend(cells as usize * (1 + sun.ray_count() / RAYS_PER_STEP))?;
        let share = this.sunlit_share(&face, sun, hours, cell, &context.cancellation());
        context.check_cancelled().map(|()| share.unwrap_or_default())
    }

    /// The light of a CIE overcast sky at the centroid of a shape's face, over that on open level ground.
    #[example("format(scene().skyComponent(myShape), 3) => 0.396")]
    fn skyComponent(context: &mut Context, this: &Scene, shape: &ShapeRef) -> Result<f64> {
        context.spend(Scene::sky_ray_count() / RAYS_PER_STEP)?;
        Ok(this.sky_component(face_of(context, shape)?.centre()?))
    }

    /// A year's direct and diffuse radiation at the centroid of a shape's face, in kWh/m². Nothing is reflected.
    #[example(r#"round(scene().irradiation(shape { face("top") }, weather("even.epw"))) => 876"#)]
    fn irradiation(context: &mut Context, this: &Scene, shape: &ShapeRef, weather: &SharedWeather) -> Result<f64> {
        context.spend(weather.0.ray_count() / RAYS_PER_STEP)?;
        Ok(this.irradiation(face_of(context, shape)?.centre()?, &weather.0, context.place()))
    }
);

fn day(context: &mut Context, date: Date, utc_offset: Option<f64>) -> Result<Day> {
    /// For two positions by NREL's algorithm.
    const STEPS: usize = 300;
    let place = context.place().ok_or_else(|| {
        Failure::new("the sun needs a location, and none is known here").hint(
            "say where the site is first, as in location(51.5deg, -0.1deg), and inside `before` if you ask there; or give a \
             --site in a known coordinate system",
        )
    })?;
    context.spend(STEPS)?;
    Ok(Day::new(place, date, utc_offset)?)
}
