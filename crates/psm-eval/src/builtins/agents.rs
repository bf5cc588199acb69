//! The parts of the classic packing loop, for designers who want forces of their own.

use glam::DVec2;
use parking_lot::Mutex;
use psm_site::Agent;

use super::layout::{aligned, rects, site_of};
use super::{Call, Entry, function};
use crate::failure::{Failure, Result};
use crate::types::Base;
use crate::value::{Object, Value};

macro_rules! with_two_agents {
    ($rest:literal) => {
        concat!("Agent[] a = agents({rect({0, 0}, 10, 10), rect({8, 0}, 10, 10)});\n", $rest)
    };
}

pub const ENTRIES: &[Entry] = &[
    function(
        "Agent[] agents(Rect[] rects)",
        "Rectangles as agents, which move. An `Agent` is a reference.",
        with_two_agents!("a[1].centre => {8, 0}"),
        |call| {
            call.spend_on(0)?;
            Ok(Value::array(rects(call.at(0))?.into_iter().map(|rect| Value::of_object(Mutex::new(Agent::new(rect))))))
        },
    ),
    function(
        "Rect[] rects(Agent[] agents)",
        "Where the agents stand now.",
        with_two_agents!("rects(a)[0].area => 100"),
        |call| {
            call.spend_on(0)?;
            Ok(Value::array(rects(call.at(0))?.into_iter().map(Value::of_object)))
        },
    ),
    function(
        "point Agent.velocity",
        "How far it went in its last step.",
        with_two_agents!("a[0].push({1, 2}); a[0].move();\na[0].velocity => {1, 2}"),
        |call| Ok(agent(call, 0)?.velocity.into()),
    ),
    function(
        "point Agent.acceleration",
        "The sum of the forces since its last step.",
        with_two_agents!("a[0].push({1, 2});\na[0].acceleration => {1, 2}"),
        |call| Ok(agent(call, 0)?.acceleration.into()),
    ),
    function(
        "void Agent.push(point vector)",
        "Adds a force.",
        with_two_agents!("a[0].push({1, 0}); a[0].push({0, 2});\na[0].acceleration => {1, 2}"),
        |call| push(call, 0, call.point(1)?),
    ),
    function(
        "void Agent.stayInside(Shape site, double strength, double setback = 0)",
        "Pushes it inward if it is outside the site or within the setback.",
        with_two_agents!("a[1].stayInside(shape { I(\"rect\", {20, 40}) }, 2, 1);\na[1].acceleration => {-2, 0}"),
        |call| inside_force(call).and_then(|force| push(call, 0, force)),
    ),
    function(
        "void Agent.keepDistance(Agent b, double strength, double gap)",
        "Pushes both apart if they are closer than the gap.",
        with_two_agents!("a[0].keepDistance(a[1], 0.6, 4);\na[1].acceleration => {0.6, 0}"),
        |call| push_apart(call, call.number(3)),
    ),
    function(
        "void Agent.avoidOverlap(Agent b, double strength)",
        "Pushes both apart if they overlap.",
        with_two_agents!("a[0].avoidOverlap(a[1], 1);\na[0].acceleration => {-1, 0}"),
        |call| push_apart(call, 0.0),
    ),
    function(
        "void Agent.damp(double rate)",
        "Pushes against its velocity.",
        with_two_agents!("a[0].push({2, 0}); a[0].move(); a[0].damp(0.5);\na[0].acceleration => {-1, 0}"),
        |call| push(call, 0, agent(call, 0)?.damp_force(call.number(1))),
    ),
    function(
        "point Agent.insideForce(Shape site, double strength, double setback = 0)",
        "The force of `stayInside`, not added.",
        with_two_agents!("a[1].insideForce(shape { I(\"rect\", {20, 40}) }, 2, 1) => {-2, 0}"),
        |call| Ok(inside_force(call)?.into()),
    ),
    function(
        "point Agent.distanceForce(Agent b, double strength, double gap)",
        "The force of `keepDistance` on this one, not added.",
        with_two_agents!("a[0].distanceForce(a[1], 0.6, 4) => {-0.6, 0}"),
        |call| Ok(pair_force(call, call.number(3))?.into()),
    ),
    function(
        "point Agent.overlapForce(Agent b, double strength)",
        "The force of `avoidOverlap` on this one, not added.",
        with_two_agents!("a[1].overlapForce(a[0], 1) => {1, 0}"),
        |call| Ok(pair_force(call, 0.0)?.into()),
    ),
    function(
        "point Agent.dampForce(double rate)",
        "The force of `damp`, not added.",
        with_two_agents!("a[0].push({2, 0}); a[0].move();\na[0].dampForce(0.5) => {-1, 0}"),
        |call| Value::finite(agent(call, 0)?.damp_force(call.number(1)).to_array()),
    ),
    function(
        "void Agent.move()",
        "One step: the acceleration is added to the velocity and cleared, and the velocity to the centre.",
        with_two_agents!("a[0].push({1, 0}); a[0].move(); a[0].move();\na[0].centre => {2, 0}"),
        |call| change(call, 0, Agent::advance),
    ),
    function(
        "void Agent.turn(Field|angle field)",
        "Turns it to the arm of the field within 45° of its present angle.",
        with_two_agents!("a[0].turn(20deg);\na[0].angle / 1deg => 20"),
        |call| aligned(call.at(1), |alignment| change(call, 0, |agent| agent.turn(alignment)))?,
    ),
];

impl Object for Mutex<Agent> {
    fn base(&self) -> Base {
        Base::Agent
    }

    fn in_words(&self) -> String {
        format!("agent at {}", self.lock().rect.in_words())
    }
}

fn agent(call: &Call, position: usize) -> Result<Agent> {
    Ok(*call.object::<Mutex<Agent>>(position)?.lock())
}

fn change(call: &Call, position: usize, act: impl FnOnce(&mut Agent)) -> Result<Value> {
    let mut changed = agent(call, position)?;
    act(&mut changed);
    if !(changed.acceleration.abs() + changed.rect.centre.abs()).cmplt(DVec2::splat(1e50)).all() {
        return Err(Failure::new("this agent has flown off without bounds")
            .hint("use weaker forces, and `damp` at a rate below 1"));
    }
    *call.object::<Mutex<Agent>>(position)?.lock() = changed;
    Ok(Value::Unset)
}

fn push(call: &Call, position: usize, force: DVec2) -> Result<Value> {
    change(call, position, |agent| agent.push(force))
}

fn inside_force(call: &mut Call) -> Result<DVec2> {
    let site = site_of(call, 1)?;
    Ok(agent(call, 0)?.inside_force(&site, call.number(2), call.number(3)))
}

fn pair_force(call: &mut Call, gap: f64) -> Result<DVec2> {
    if call.at(0).equals(call.at(1)) {
        return Ok(DVec2::ZERO);
    }
    let (own, other, strength) = (agent(call, 0)?, agent(call, 1)?, call.number(2));
    Ok(own.distance_force(&other, strength, gap, || call.machine.random.fraction()))
}

fn push_apart(call: &mut Call, gap: f64) -> Result<Value> {
    let force = pair_force(call, gap)?;
    push(call, 0, force)?;
    push(call, 1, -force)
}
