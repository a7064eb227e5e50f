//! The `mint` and `serde` features.

use std::fmt::Debug;

use bitfall::steer::{Keys, Steer};
use bitfall::{Command, Edges, Event, Limits, Material, Random, Scalar, Share, Vec2};
use bitfall_tests::script::Script;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

#[test]
fn mint_vectors_convert_exactly_and_saturate() {
    let point: mint::Point2<f32> = Vec2::from_raw(3 << 15, -1).into();
    assert_eq!((point.x, point.y), (1.5, -1.0 / 65536.0));
    let wild = Vec2::from(mint::Vector2 { x: f32::NAN, y: 1e9 });
    assert_eq!(wild, Vec2::new(Scalar::ZERO, Scalar::MAX));
    let fine = Vec2::from_raw(i32::MAX, 12_345_679);
    assert_eq!(Vec2::from(mint::Vector2::<f64>::from(fine)), fine);
}

#[test]
fn commands_come_back_from_json_with_the_same_bits() {
    let commands: Vec<_> =
        (0..20).flat_map(|seed| Script::random(seed, 100).ticks.concat()).collect();
    assert!(commands.len() > 100);
    let json = serde_json::to_string(&commands).unwrap();
    assert_eq!(serde_json::from_str::<Vec<Command>>(&json).unwrap(), commands);
}

#[test]
fn values_are_read_through_their_constructors() {
    let json = r#"{"mass":-5,"bounce":4294967295,"friction":0,"grip":-1,"life":null,"fade":9}"#;
    let material: Material = serde_json::from_str(json).unwrap();
    assert_eq!((material.mass(), material.bounce()), (Scalar::ONE, Share::ONE));
    assert_eq!((material.grip(), material.fade()), (Scalar::ZERO, 0));
    assert_eq!(serde_json::from_str::<Scalar>("-2147483648").unwrap(), Scalar::MIN);
}

/// Whether `new` has all that `old` has. A reader passes over the fields that it does not know.
fn extends(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| extends(new, old)))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| extends(new, old))
        }
        _ => new == old,
    }
}

/// The forms of the first release must go on being read, so a later field needs `serde(default)`.
#[test]
fn serde_forms_stay() {
    fn check<T: Serialize + DeserializeOwned + Debug>(json: &Value) {
        let values: Vec<T> = serde_json::from_value(json.clone()).unwrap();
        let written = serde_json::to_value(&values).unwrap();
        assert!(extends(&written, json), "{written}");
    }
    let forms: Value = serde_json::from_str(include_str!("serde.json")).unwrap();
    check::<Command>(&forms["commands"]);
    check::<Event>(&forms["events"]);
    check::<(Limits, Edges, Steer, Keys, Random)>(&forms["others"]);
}
