//! The manual's pages, whose Rust examples run as doctests.

#[doc = include_str!("../../README.md")]
struct Readme;

#[doc = include_str!("../../docs/bodies.md")]
struct Bodies;

#[doc = include_str!("../../docs/client.md")]
struct Client;

#[doc = include_str!("../../docs/determinism.md")]
struct Determinism;

#[doc = include_str!("../../docs/edges.md")]
struct Edges;

#[doc = include_str!("../../docs/effects.md")]
struct Effects;

#[doc = include_str!("../../docs/embedding.md")]
struct Embedding;

#[doc = include_str!("../../docs/leds.md")]
struct Leds;

#[doc = include_str!("../../docs/levels.md")]
struct Levels;

#[doc = include_str!("../../docs/networking.md")]
struct Networking;

#[doc = include_str!("../../docs/online.md")]
struct Online;

#[doc = include_str!("../../docs/rotation.md")]
struct Rotation;

#[doc = include_str!("../../docs/rules.md")]
struct Rules;

#[doc = include_str!("../../docs/sand.md")]
struct Sand;

#[doc = include_str!("../../docs/tutorial.md")]
struct Tutorial;

#[doc = include_str!("../../docs/walkers.md")]
struct Walkers;
