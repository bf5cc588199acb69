//! The parts of the classic packing loop, for designers who want forces of their own.

use glam::DVec2;
use parking_lot::Mutex;
use psm_site::{Agent, Alignment, Rect, TurningAgent};

use super::declare::{Angle, Context, Finite, FromValue, NewArray, builtins, object, psm_type};
use crate::failure::{Failure, Result};
use crate::machine::Random;
use crate::value::{ShapeRef, Value};

/// An agent as a program holds it. No fork is given one, so it may be changed in any context.
pub type SharedAgent = Mutex<AgentState>;

#[derive(Clone, Copy, Debug)]
pub struct AgentState {
    pub body: TurningAgent,
    /// Whether the boundary and other agents twist it.
    is_turning: bool,
}

macro_rules! two_agents {
    () => {
        "Agent[] a = agents({rect({0, 0}, 10, 10), rect({8, 0}, 10, 10)});"
    };
}

builtins!(
    /// Rectangles as agents, which move. An `Agent` is a reference. With `turning: true`, the boundary and other
    /// agents also twist them, by pushing at the corners that come too near.
    #[example(two_agents!(), "a[1].centre => {8, 0}")]
    fn agents(
        context: &mut Context,
        rects: Vec<Rect>,
        #[default(false)] turning: bool,
    ) -> Result<NewArray<SharedAgent>> {
        context.spend(rects.len())?;
        Ok(NewArray::of(
            rects.into_iter().map(|rect| Mutex::new(AgentState { body: TurningAgent::new(rect), is_turning: turning })),
        ))
    }

    /// Where the agents stand now.
    #[example(two_agents!(), "rects(a)[0].area => 100")]
    fn rects(context: &mut Context, agents: Vec<Agent>) -> Result<NewArray<Rect>> {
        context.spend(agents.len())?;
        Ok(NewArray::of(agents.into_iter().map(|agent| agent.rect)))
    }

    /// How far it went in its last step.
    #[example(two_agents!(), "a[0].push({1, 2}); a[0].move();", "a[0].velocity => {1, 2}")]
    #[property]
    fn velocity(this: Agent) -> DVec2 {
        this.velocity
    }

    /// The sum of the forces since its last step.
    #[example(two_agents!(), "a[0].push({1, 2});", "a[0].acceleration => {1, 2}")]
    #[property]
    fn acceleration(this: Agent) -> DVec2 {
        this.acceleration
    }

    /// How far it turned in its last step, anticlockwise.
    #[example(two_agents!(), "a[0].twist(2deg); a[0].move();", "a[0].spin / 1deg => 2")]
    #[property]
    fn spin(this: &SharedAgent) -> f64 {
        this.lock().body.spin
    }

    /// Adds a force. At a plan point `at` other than its centre, the force also twists it, as it would a rigid plate.
    #[example(two_agents!(), "a[0].push({1, 0}); a[0].push({0, 2});", "a[0].acceleration => {1, 2}")]
    fn push(this: &SharedAgent, vector: DVec2, at: Option<DVec2>) -> Result<()> {
        update(this, |AgentState { body, .. }| {
            body.agent.push(vector);
            body.twist += at.map_or(0.0, |point| body.twist_of(vector, point));
        })
    }

    /// Adds to its spin at the next step, as a force does to its velocity.
    #[example(two_agents!(), "a[0].twist(2deg); a[0].move(); a[0].move();", "a[0].angle / 1deg => 4")]
    fn twist(this: &SharedAgent, angle: Angle) -> Result<()> {
        update(this, |state| state.body.twist += angle.0)
    }

    /// Twists it towards the nearest arm of the field, by `strength` times the angle between them.
    #[example(two_agents!(), "a[0].twistTowards(20deg, 0.25); a[0].move();", "a[0].angle / 1deg => 5")]
    fn twistTowards(this: &SharedAgent, field: Alignment, strength: f64) -> Result<()> {
        update(this, |AgentState { body, .. }| body.twist += body.aligning_twist(field, strength))
    }

    /// Pushes it inward if it is outside the site or within the setback.
    #[example(
        two_agents!(),
        r#"a[1].stayInside(shape { I("rect", {20, 40}) }, 2, 1);"#,
        "a[1].acceleration => {-2, 0}"
    )]
    fn stayInside(
        context: &mut Context,
        this: &SharedAgent,
        site: &ShapeRef,
        strength: f64,
        #[default(0.0)] setback: f64,
    ) -> Result<()> {
        let site = context.site(site)?;
        update(this, |AgentState { body, is_turning }| {
            body.agent.push(body.agent.inside_force(&site, strength, setback));
            body.twist += if *is_turning { body.inside_twist(&site, strength, setback) } else { 0.0 };
        })
    }

    /// Pushes both apart if they are closer than the gap.
    #[example(two_agents!(), "a[0].keepDistance(a[1], 0.6, 4);", "a[1].acceleration => {0.6, 0}")]
    fn keepDistance(random: &mut Random, this: &SharedAgent, b: &SharedAgent, strength: f64, gap: f64) -> Result<()> {
        push_apart(random, [this, b], strength, gap)
    }

    /// Pushes both apart if they overlap.
    #[example(two_agents!(), "a[0].avoidOverlap(a[1], 1);", "a[0].acceleration => {-1, 0}")]
    fn avoidOverlap(random: &mut Random, this: &SharedAgent, b: &SharedAgent, strength: f64) -> Result<()> {
        push_apart(random, [this, b], strength, 0.0)
    }

    /// Pushes against its velocity, and twists against its spin.
    #[example(two_agents!(), "a[0].push({2, 0}); a[0].move(); a[0].damp(0.5);", "a[0].acceleration => {-1, 0}")]
    fn damp(this: &SharedAgent, rate: f64) -> Result<()> {
        update(this, |AgentState { body, .. }| {
            body.agent.push(body.agent.damp_force(rate));
            body.twist -= rate * body.spin;
        })
    }

    /// The force of `stayInside`, not added.
    #[example(two_agents!(), r#"a[1].insideForce(shape { I("rect", {20, 40}) }, 2, 1) => {-2, 0}"#)]
    fn insideForce(
        context: &mut Context,
        this: Agent,
        site: &ShapeRef,
        strength: f64,
        #[default(0.0)] setback: f64,
    ) -> Result<DVec2> {
        let site = context.site(site)?;
        Ok(this.inside_force(&site, strength, setback))
    }

    /// The force of `keepDistance` on this one, not added.
    #[example(two_agents!(), "a[0].distanceForce(a[1], 0.6, 4) => {-0.6, 0}")]
    fn distanceForce(random: &mut Random, this: &SharedAgent, b: &SharedAgent, strength: f64, gap: f64) -> DVec2 {
        repulsion(random, [this, b], strength, gap)
    }

    /// The force of `avoidOverlap` on this one, not added.
    #[example(two_agents!(), "a[1].overlapForce(a[0], 1) => {1, 0}")]
    fn overlapForce(random: &mut Random, this: &SharedAgent, b: &SharedAgent, strength: f64) -> DVec2 {
        repulsion(random, [this, b], strength, 0.0)
    }

    /// The force of `damp`, not added.
    #[example(two_agents!(), "a[0].push({2, 0}); a[0].move();", "a[0].dampForce(0.5) => {-1, 0}")]
    fn dampForce(this: Agent, rate: f64) -> Finite<DVec2> {
        Finite(this.damp_force(rate))
    }

    /// One step: the acceleration is added to the velocity and cleared, and the velocity to the centre. Its twist,
    /// spin and angle follow likewise.
    #[example(two_agents!(), "a[0].push({1, 0}); a[0].move(); a[0].move();", "a[0].centre => {2, 0}")]
    fn r#move(this: &SharedAgent) -> Result<()> {
        update(this, |state| state.body.advance())
    }

    /// Turns it to the arm of the field within 45° of its present angle.
    #[example(two_agents!(), "a[0].turn(20deg);", "a[0].angle / 1deg => 20")]
    fn turn(this: &SharedAgent, field: Alignment) -> Result<()> {
        update(this, |state| state.body.agent.turn(field))
    }
);

object!(SharedAgent, Agent, |agent| format!("agent at {}", agent.lock().body.agent.rect.in_words()));

psm_type!(Agent => SharedAgent::ACCEPTS);

/// As it stands now.
impl FromValue<'_> for Agent {
    fn from_value(value: &Value) -> Result<Agent> {
        Ok(<&SharedAgent>::from_value(value)?.lock().body.agent)
    }
}

fn update(shared: &SharedAgent, change: impl FnOnce(&mut AgentState)) -> Result<()> {
    let mut state = shared.lock();
    change(&mut state);
    let TurningAgent { agent, spin, twist, .. } = state.body;
    if !(agent.acceleration.abs() + agent.rect.centre.abs() + spin.abs() + twist.abs()).cmplt(DVec2::splat(1e50)).all()
    {
        return Err(Failure::new("this agent has flown off without bounds")
            .hint("use weaker forces, and `damp` at a rate below 1"));
    }
    Ok(())
}

/// The force on the first.
fn repulsion(random: &mut Random, pair: [&SharedAgent; 2], strength: f64, gap: f64) -> DVec2 {
    if std::ptr::eq(pair[0], pair[1]) {
        return DVec2::ZERO;
    }
    let [own, other] = pair.map(|agent| agent.lock().body.agent);
    own.distance_force(&other, strength, gap, || random.fraction())
}

fn push_apart(random: &mut Random, pair: [&SharedAgent; 2], strength: f64, gap: f64) -> Result<()> {
    let force = repulsion(random, pair, strength, gap);
    for (own, other, force) in [(pair[0], pair[1], force), (pair[1], pair[0], -force)] {
        let is_twisted = force != DVec2::ZERO && own.lock().is_turning;
        let other = is_twisted.then(|| other.lock().body.agent);
        update(own, |AgentState { body, .. }| {
            body.agent.push(force);
            body.twist += other.map_or(0.0, |other| body.distance_twist(&other, strength, gap));
        })?;
    }
    Ok(())
}
