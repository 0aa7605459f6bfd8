//! A game server on an endless plain. It streams chunks round two walking players, keeps each client's
//! mirror right with deltas, and rolls back when a command arrives late.
//!
//! Packets go by function call here; a real server would send their bytes.

mod client;
mod land;
mod server;

use client::Client;
use emberfield::command::Target;
use emberfield::{CellPos, Command, Result};
use server::Server;

const TICKS: u64 = 200;
/// The ticks that a client's command takes to reach the server.
const LAG: u64 = 6;

/// One player goes east and comes back to a fire that was streamed out. The other goes north.
fn players(tick: u64) -> [CellPos; 2] {
    let tick = tick as i32;
    [[tick.min(TICKS as i32 - tick), 1, 16], [-8, 1, -tick / 2]]
}

/// The first player drops a torch now and then.
fn command(tick: u64) -> Option<Command> {
    (tick % 50 == 30).then(|| Command::Ignite(Target::around(players(tick)[0], 1)))
}

/// Plays the game with commands arriving `lag` ticks late, and returns the last hash.
fn play(lag: u64) -> Result<u64> {
    let mut server = Server::new(players(0).len())?;
    let mut clients = players(0).map(|_| Client::default());
    let mut bytes = 0;
    for tick in 0..TICKS {
        if let Some(sent) = tick.checked_sub(lag)
            && let Some(command) = command(sent)
        {
            server.receive(sent, command)?;
        }
        let outgoing = server.step(&players(tick))?;
        for ((client, packets), player) in clients.iter_mut().zip(outgoing).zip(players(tick)) {
            bytes += packets.iter().map(|packet| packet.size()).sum::<usize>();
            packets.into_iter().try_for_each(|packet| client.receive(packet))?;
            client.assert_mirrors(server.world(), &land::view_from(player));
        }
    }
    let world = server.world();
    assert_eq!(world.material_at([30, 0, 16]), world.material("ash")?, "the first fire outlived its unloading");
    assert!(world.chunks().len() <= 2 * land::view_from([0; 3]).len(), "only what is in view stays loaded");
    println!("lag {lag}: {bytes} bytes sent, {} chunks loaded, hash {:016x}", world.chunks().len(), world.hash());
    Ok(world.hash())
}

fn main() -> Result<()> {
    assert_eq!(play(LAG)?, play(0)?, "rolling back gives the world in which nothing was late");
    Ok(())
}

#[test]
fn mirrors_stay_right_through_streaming_and_rollback() -> Result<()> {
    main()
}
