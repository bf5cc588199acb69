//! How diffuse light is spread over the sky in any weather.
//!
//! The model and its coefficients are those of Perez, Seals and Michalsky, "All-weather model for sky luminance
//! distribution", Solar Energy 50 (1993), with its erratum.

use std::f64::consts::TAU;

use glam::DVec3;

/// In W/m², above the atmosphere.
const SOLAR_CONSTANT: f64 = 1367.0;
/// The clearness at which each class of sky ends, from overcast on.
const CLASS_LIMITS: [f64; 7] = [1.065, 1.23, 1.5, 1.95, 2.8, 4.5, 6.2];
/// For each class, and each of the parameters a to e.
#[rustfmt::skip]
const COEFFICIENTS: [[[f64; 4]; 5]; 8] = [
    [[1.3525, -0.2576, -0.2690, -1.4366], [-0.7670, 0.0007, 1.2734, -0.1233], [2.8000, 0.6004, 1.2375, 1.0000],
     [1.8734, 0.6297, 0.9738, 0.2809], [0.0356, -0.1246, -0.5718, 0.9938]],
    [[-1.2219, -0.7730, 1.4148, 1.1016], [-0.2054, 0.0367, -3.9128, 0.9156], [6.9750, 0.1774, 6.4477, -0.1239],
     [-1.5798, -0.5081, -1.7812, 0.1080], [0.2624, 0.0672, -0.2190, -0.4285]],
    [[-1.1000, -0.2515, 0.8952, 0.0156], [0.2782, -0.1812, -4.5000, 1.1766], [24.7219, -13.0812, -37.7000, 34.8438],
     [-5.0000, 1.5218, 3.9229, -2.6204], [-0.0156, 0.1597, 0.4199, -0.5562]],
    [[-0.5484, -0.6654, -0.2672, 0.7117], [0.7234, -0.6219, -5.6812, 2.6297], [33.3389, -18.3000, -62.2500, 52.0781],
     [-3.5000, 0.0016, 1.1477, 0.1062], [0.4659, -0.3296, -0.0876, -0.0329]],
    [[-0.6000, -0.3566, -2.5000, 2.3250], [0.2937, 0.0496, -5.6812, 1.8415], [21.0000, -4.7656, -21.5906, 7.2492],
     [-3.5000, -0.1554, 1.4062, 0.3988], [0.0032, 0.0766, -0.0656, -0.1294]],
    [[-1.0156, -0.3670, 1.0078, 1.4051], [0.2875, -0.5328, -3.8500, 3.3750], [14.0000, -0.9999, -7.1406, 7.5469],
     [-3.4000, -0.1078, -1.0750, 1.5702], [-0.0672, 0.4016, 0.3017, -0.4844]],
    [[-1.0000, 0.0211, 0.5025, -0.5119], [-0.3000, 0.1922, 0.7023, -1.6317], [19.0000, -5.0000, 1.2438, -1.9094],
     [-4.0000, 0.0250, 0.3844, 0.2656], [1.0468, -0.3788, -2.4517, 1.4656]],
    [[-1.0500, 0.0289, 0.4260, 0.3590], [-0.3250, 0.1156, 0.7781, 0.0025], [31.0625, -14.5000, -46.1148, 55.3750],
     [-7.2312, 0.4050, 13.3500, 0.6234], [1.5000, -0.6426, 1.8564, 0.5636]],
];

/// One hour's sky. Its brightness in a direction is the product of its two functions, up to a factor.
pub(super) struct PerezSky {
    sun: DVec3,
    parameters: [f64; 5],
}

impl PerezSky {
    /// From the direct normal and the diffuse horizontal irradiance, in W/m², so far through the year.
    pub fn new(sun: DVec3, direct: f64, diffuse: f64, share_of_year: f64) -> PerezSky {
        let zenith = libm::acos(sun.y.clamp(0.0, 1.0));
        let correction = 1.041 * zenith * zenith * zenith;
        let clearness = ((diffuse + direct) / diffuse + correction) / (1.0 + correction);
        let class = CLASS_LIMITS.partition_point(|&limit| limit <= clearness);

        // By Kasten's formula.
        let air_mass = 1.0 / (libm::cos(zenith) + 0.15 * libm::pow(93.885 - zenith.to_degrees(), -1.253));
        let arriving = SOLAR_CONSTANT * (1.0 + 0.033 * libm::cos(TAU * share_of_year));
        // The fit does not hold for skies that are darker or brighter than those that were measured.
        let darkest = if (1..=4).contains(&class) { 0.2 } else { 0.01 };
        let brightness = (diffuse * air_mass / arriving).clamp(darkest, 0.6);

        let mut parameters = COEFFICIENTS[class].map(|x| x[0] + x[1] * zenith + brightness * (x[2] + x[3] * zenith));
        if class == 0 {
            let [_, _, c, d, _] = COEFFICIENTS[0];
            parameters[2] = libm::exp(libm::pow(brightness * (c[0] + c[1] * zenith), c[2])) - c[3];
            parameters[3] = d[2] + brightness * d[3] - libm::exp(brightness * (d[0] + d[1] * zenith));
        }
        PerezSky { sun, parameters }
    }

    /// By the sine of the altitude.
    pub fn gradation(&self, up: f64) -> f64 {
        1.0 + self.parameters[0] * libm::exp(self.parameters[1] / up)
    }

    /// By the angle from the sun.
    pub fn indicatrix(&self, direction: DVec3) -> f64 {
        let ([.., c, d, e], cosine) = (self.parameters, direction.dot(self.sun).clamp(-1.0, 1.0));
        1.0 + c * libm::exp(d * libm::acos(cosine)) + e * cosine * cosine
    }
}
