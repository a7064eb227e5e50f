//! The script that plays. It sees only the world, so every game is the same.

use bitfall::{Body, Scalar};

use crate::game::{BULLET_SPEED, Game, INVADER, Input, LASER};

// In pixels.
const TOO_LOW: Scalar = Scalar::from_int(48);
const BERTH: Scalar = Scalar::from_int(16);

/// Runs from a low laser, shoots at a high one, and otherwise hunts the handiest invader.
pub(crate) fn choose(game: &Game<'_>) -> Input {
    let Ok(tank) = game.world.body(game.tank) else { return Input::default() };
    // How far to the right of the gun a body will be when a bullet reaches its height.
    let lead = |(_, body): (_, Body)| {
        let offset = body.position - tank.position;
        offset.x - body.velocity.x * offset.y / Scalar::from_int(BULLET_SPEED)
    };
    let threats = game.all(LASER).filter(|&laser| lead(laser).abs() < BERTH);
    let is_low = |(_, laser): &(_, Body)| tank.position.y - laser.position.y < TOO_LOW;
    if let Some(laser) = threats.clone().find(is_low) {
        let (x, width) = (laser.1.position.x, Scalar::from_int(game.world.size().0.into()));
        let left = x > width - BERTH || (x > BERTH && x > tank.position.x);
        return Input { drive: if left { -Scalar::ONE } else { Scalar::ONE }, fire: false };
    }
    let overhead = threats.map(lead).find(|miss| miss.abs() < Scalar::from_int(5));
    let prey = game.all(INVADER).map(lead).min_by_key(|miss| miss.abs());
    let Some(miss) = overhead.or(prey) else { return Input::default() };
    let tolerance = Scalar::from_f64(if overhead.is_some() { 1.5 } else { 4.0 });
    // Aiming from where the tank is about to be keeps it from overshooting.
    let drive = (miss - tank.velocity.x * Scalar::from_int(2)) / Scalar::from_int(3);
    Input { drive: drive.clamp(-Scalar::ONE, Scalar::ONE), fire: miss.abs() < tolerance }
}
