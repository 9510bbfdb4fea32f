//! The modifiers' names and values, and which of them are active.

use std::cell::Cell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{MANAGER, Manager};
use crate::catalog;
use crate::host::{Definitions, Host, Obj, Outcome, Text, Thrown};

const MODIFIER: &str = "modchart.Modifier";
const SUBMODIFIER: &str = "modchart.SubModifier";
pub const LANES: usize = 4;
pub const BOTH_PLAYERS: i32 = -1;

/// A built-in modifier, with its submodifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Mini,
    Reverse,
    LocalRotate,
    Flip,
    Invert,
    Drunk,
    Beat,
    Stealth,
    Confusion,
    OpponentSwap,
    Infinite,
    Transform,
    Rotate,
    CentreRotate,
    Perspective,
}

impl Family {
    fn of_main_modifier(name: &str) -> Option<Self> {
        Some(match name {
            "mini" => Self::Mini,
            "reverse" => Self::Reverse,
            "localrotateX" => Self::LocalRotate,
            "flip" => Self::Flip,
            "invert" => Self::Invert,
            "drunk" => Self::Drunk,
            "beat" => Self::Beat,
            "stealth" => Self::Stealth,
            "confusion" => Self::Confusion,
            "opponentSwap" => Self::OpponentSwap,
            "infinite" => Self::Infinite,
            "transformX" => Self::Transform,
            "rotateX" => Self::Rotate,
            "centerrotateX" => Self::CentreRotate,
            "perspectiveDONTUSE" => Self::Perspective,
            _ => return None,
        })
    }

    fn order(self) -> i32 {
        match self {
            Self::Mini => -3,
            Self::Reverse => -2,
            Self::LocalRotate => -1,
            Self::Transform => 1000,
            Self::Rotate | Self::CentreRotate => 1002,
            Self::Perspective => 1100,
            _ => 0,
        }
    }

    /// Whether a direct write to the modifier takes effect. The other families apply only after a
    /// write through the manager.
    fn always_runs(self) -> bool {
        matches!(
            self,
            Self::Mini | Self::Reverse | Self::Stealth | Self::Confusion | Self::Perspective
        )
    }
}

struct Modifier {
    name: Text,
    family: Option<Family>,
    by_player: [Cell<f64>; 2],
}

impl Modifier {
    fn attach(object: &Obj, name: &str, family: Option<Family>) -> Rc<Self> {
        let modifier = Rc::new(Self { name: name.into(), family, by_player: Default::default() });
        object.set_native(modifier.clone());
        modifier
    }

    fn of(object: &Obj) -> Outcome<Rc<Self>> {
        object.native().ok_or_else(Thrown::null_reference)
    }

    fn get(&self, player: i32) -> f64 {
        self.by_player.get(player as usize).map_or(0.0, Cell::get)
    }
}

#[derive(Default)]
pub struct Modifiers {
    /// By catalogued name, in which `#` stands for the lane: one modifier, or one for each lane.
    built_in: FxHashMap<&'static str, Vec<Rc<Modifier>>>,
    families: Vec<(Family, Vec<Rc<Modifier>>)>,
    /// For each player, the families with a value other than 0, in the order in which they apply.
    active: [Vec<Family>; 2],
}

/// The values that apply to one player's lane.
#[derive(Clone, Copy)]
pub struct Lane<'a> {
    pub stack: &'a Modifiers,
    pub player: usize,
    pub index: usize,
}

impl Lane<'_> {
    pub fn value(&self, name: &str) -> f64 {
        let Some(modifiers) = self.stack.built_in.get(name) else { return 0.0 };
        let index = if modifiers.len() == 1 { 0 } else { self.index };
        modifiers.get(index).map_or(0.0, |modifier| modifier.by_player[self.player].get())
    }

    pub fn sum(&self, names: &[&str]) -> f64 {
        names.iter().map(|name| self.value(name)).sum()
    }

    pub fn active(&self) -> &[Family] {
        &self.stack.active[self.player]
    }

    pub fn is_active(&self, family: Family) -> bool {
        self.active().contains(&family)
    }
}

impl Modifiers {
    fn refresh(&mut self, family: Family, player: usize) {
        let mut members = self
            .families
            .iter()
            .filter(|(known, _)| *known == family)
            .flat_map(|(_, members)| members);
        let has_value = members.any(|member| member.by_player[player].get() != 0.0);
        let active = &mut self.active[player];
        if !has_value {
            active.retain(|known| *known != family);
        } else if !active.contains(&family) {
            active.insert(active.partition_point(|known| known.order() <= family.order()), family);
        }
    }
}

pub fn players(player: i32) -> impl Iterator<Item = i32> {
    if player == BOTH_PLAYERS { 0..=1 } else { player..=player }
}

fn write(manager: &Obj, modifier: &Modifier, value: f64, player: i32, through_manager: bool) {
    for player in players(player)
        .filter_map(|player| usize::try_from(player).ok())
        .filter(|&player| player < 2)
    {
        modifier.by_player[player].set(value);
        if let Some(family) =
            modifier.family.filter(|family| through_manager || family.always_runs())
        {
            Manager::of(manager).stack.borrow_mut().refresh(family, player);
        }
    }
}

fn registered(manager: &Obj, name: &str) -> Outcome<Rc<Modifier>> {
    let unknown = || {
        Thrown::exception(format!(
            "{} (no modifier '{name}' is registered)",
            Thrown::null_reference()
        ))
    };
    Modifier::of(&manager.child("register")?.entry(name).ok_or_else(unknown)?.object()?)
}

pub fn get_value(manager: &Obj, name: &str, player: i32) -> Outcome<f64> {
    Ok(registered(manager, name)?.get(player))
}

pub fn set_value(manager: &Obj, name: &str, value: f64, player: i32) -> Outcome {
    registered(manager, name).map(|modifier| write(manager, &modifier, value, player, true))
}

fn register(host: &Host, manager: &Obj, name: &str, modifier: &Obj) -> Outcome {
    manager.child("register")?.set_entry(name, modifier);
    manager.child("modArray")?.push(modifier);
    Manager::of(manager).timeline.borrow_mut().clear_queue(host, name);
    set_value(manager, name, 0.0, BOTH_PLAYERS)
}

/// The catalog lists each family's own name first, and then its submodifiers.
fn register_built_in(host: &Host, manager: &Obj) -> Outcome {
    let (mut stack, mut head) = (Modifiers::default(), None::<Obj>);
    for &pattern in catalog::words("modifier") {
        let heads = Family::of_main_modifier(pattern)
            .inspect(|&family| stack.families.push((family, Vec::new())));
        let Some((family, members)) = stack.families.last_mut() else { continue };
        for lane in 0..if pattern.contains('#') { LANES } else { 1 } {
            let name = pattern.replace('#', &lane.to_string());
            let object =
                host.allocate(if heads.is_some() { "modchart.NoteModifier" } else { SUBMODIFIER })?;
            object.store("modMgr", manager);
            match head.as_ref().filter(|_| heads.is_none()) {
                Some(parent) => {
                    object.store("parent", parent);
                    parent.child("submods")?.set_entry(&name, &object);
                }
                None => head = Some(object.clone()),
            }
            let modifier = Modifier::attach(&object, &name, Some(*family));
            members.push(modifier.clone());
            stack.built_in.entry(pattern).or_default().push(modifier);
            register(host, manager, &name, &object)?;
        }
    }
    Manager::of(manager).stack.replace(stack);
    register(
        host,
        manager,
        "noteSpawnTime",
        &host.construct(SUBMODIFIER, &["noteSpawnTime".into(), manager.into()])?,
    )?;
    set_value(manager, "noteSpawnTime", 1250.0, BOTH_PLAYERS)
}

fn write_directly(host: &Host, object: &Obj, value: f64, player: i32) -> Outcome {
    host.remember_modchart_change();
    write(&object.child("modMgr")?, &*Modifier::of(object)?, value, player, false);
    Ok(())
}

pub(super) fn define(classes: &mut Definitions) {
    for (unit, [get, set, get_submod, set_submod]) in [
        (1.0, ["getValue", "setValue", "getSubmodValue", "setSubmodValue"]),
        (100.0, ["getPercent", "setPercent", "getSubmodPercent", "setSubmodPercent"]),
    ] {
        classes
            .class(MANAGER)
            .method(get, move |_, this, args| Ok(get_value(this, args.str(0), args.int(1))? * unit))
            .method(set, move |host, this, args| {
                host.remember_modchart_change();
                set_value(this, args.str(0), args.num(1) / unit, args.int(2))
            });
        let submod = |this: &Obj, name: &str| {
            this.child("submods")?.entry(name).unwrap_or_default().object()
        };
        classes
            .class(MODIFIER)
            .method(get, move |_, this, args| Ok(Modifier::of(this)?.get(args.int(0)) * unit))
            .method(set, move |host, this, args| {
                write_directly(host, this, args.num(0) / unit, args.int(1))
            })
            .method(get_submod, move |_, this, args| {
                let modifier = submod(this, args.str(0)).and_then(|submod| Modifier::of(&submod));
                Ok(modifier.map_or(0.0, |modifier| modifier.get(args.int(1)) * unit))
            })
            .method(set_submod, move |host, this, args| {
                write_directly(host, &submod(this, args.str(0))?, args.num(1) / unit, args.int(2))
            });
    }
    classes
        .class(MODIFIER)
        .method("getName", |_, this, _| Ok(Modifier::of(this)?.name.clone()))
        .getter("percents", |host, this| {
            Modifier::of(this).map(|m| host.floats(&[m.get(0), m.get(1)]))
        });
    classes.class(SUBMODIFIER).constructor(|_, this, args| {
        Modifier::attach(this, args.str(0), None);
        ["name", "modMgr", "parent"]
            .into_iter()
            .zip(args.all())
            .for_each(|(field, value)| this.store(field, value));
        Ok(())
    });
    classes
        .class(MANAGER)
        .method("registerDefaultModifiers", |host, this, _| register_built_in(host, this))
        .method("registerMod", |host, this, args| {
            register(host, this, args.str(0), &args.object(1)?)
        })
        .method("quickRegister", |host, this, args| {
            let modifier = args.object(0)?;
            register(host, this, &Modifier::of(&modifier)?.name, &modifier)
        })
        .method("get", |_, this, args| Ok(this.child("register")?.entry(args.str(0))))
        .method("randomFloat", |host, _, args| {
            Ok(args.num(0).min(args.num(1)) + host.random() * (args.num(1) - args.num(0)).abs())
        });
}
