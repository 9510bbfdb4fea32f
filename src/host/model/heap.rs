//! Making objects, and freeing them all at the end of a run.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};

use rustc_hash::FxHashMap;

use super::object::{EnumName, Object};
use super::{Kind, Obj, Outcome, Shape, Slot, Thrown, Value};
use crate::catalog::{self, ClassKind};
use crate::host::{CLIENT_PREFS, CONDUCTOR, Deed, FLX_G, Host, PLAY_STATE, limits};

/// Classes that every frame reads many times.
const HOT_CLASSES: [&str; 4] = [PLAY_STATE, CONDUCTOR, CLIENT_PREFS, FLX_G];

#[derive(Default)]
pub struct Heap {
    last_id: Cell<u32>,
    /// Every object, so that the end of the run can break the reference cycles between them.
    made: RefCell<Vec<Weak<Object>>>,
    sweep_at: Cell<usize>,
    classes: RefCell<FxHashMap<&'static str, Obj>>,
    hot_classes: [OnceCell<Obj>; HOT_CLASSES.len()],
    /// By the class's path.
    templates: RefCell<FxHashMap<&'static str, Rc<Template>>>,
}

/// A shape with the fields of a new object.
struct Template {
    shape: &'static Shape,
    slots: Vec<Value>,
    collections: Vec<usize>,
}

impl Drop for Heap {
    fn drop(&mut self) {
        let alive: Vec<_> = self.made.take().iter().filter_map(Weak::upgrade).map(Obj).collect();
        alive.iter().for_each(Obj::release);
    }
}

fn unknown_class(path: &str) -> Thrown {
    Thrown::exception(format!("no class {path}"))
}

impl Host {
    fn register(&self, shape: &'static Shape, slots: Vec<Value>) -> Obj {
        let heap = &self.heap;
        heap.last_id.set(heap.last_id.get().wrapping_add(1));
        let object = Obj::new(heap.last_id.get(), shape, slots);
        let mut made = heap.made.borrow_mut();
        made.push(object.downgrade());
        if made.len() > heap.sweep_at.get() {
            made.retain(|object| object.strong_count() > 0);
            let next = made.len() + made.len() / 2 + 4096;
            heap.sweep_at.set(next.min(made.len().max(limits::OBJECTS) + limits::OBJECTS / 16));
            if made.len() > limits::OBJECTS {
                self.exceed(limits::Limit::Objects);
            }
        }
        object
    }

    /// The id of the newest object. Ids count up, and repeat from run to run.
    pub fn newest_id(&self) -> u32 {
        self.heap.last_id.get()
    }

    /// The living objects that were made after the one with this id.
    pub fn objects_after(&self, id: u32) -> Vec<Obj> {
        let made = self.heap.made.borrow();
        let living = made.iter().rev().filter_map(Weak::upgrade).map(Obj);
        living.take_while(|object| object.id() > id).collect()
    }

    fn template(&self, shape: &'static Shape) -> Template {
        let defaults = &shape.defaults;
        Template {
            shape,
            slots: defaults.iter().map(|literal| literal.value(self)).collect(),
            collections: (0..defaults.len()).filter(|&i| defaults[i].is_collection()).collect(),
        }
    }

    fn instantiate(&self, Template { shape, slots, collections }: &Template) -> Obj {
        self.spend_on_object(shape, slots.len());
        let mut slots = slots.clone();
        for &index in collections {
            slots[index] = shape.defaults[index].value(self);
        }
        self.register(shape, slots)
    }

    fn instance_template(&self, class: &str) -> Option<Rc<Template>> {
        let find = |path: &str| self.heap.templates.borrow().get(path).cloned();
        find(class).or_else(|| {
            let shape = Shape::of_instance(class)?;
            let template = find(shape.path).unwrap_or_else(|| self.template(shape).into());
            self.heap.templates.borrow_mut().insert(shape.path, template.clone());
            Some(template)
        })
    }

    fn initialise(&self, object: &Obj) -> Outcome {
        object.shape().inits.iter().try_for_each(|init| init(self, object))
    }

    /// An instance with its defaults and `init`s, on which no constructor has run.
    pub fn allocate(&self, class: &str) -> Outcome<Obj> {
        let template = self.instance_template(class).ok_or_else(|| unknown_class(class))?;
        let object = match template.shape.kind {
            Kind::Array => self.array([]),
            _ => self.instantiate(&template),
        };
        self.remember(&object, Deed::Made);
        self.initialise(&object)?;
        Ok(object)
    }

    /// Haxe's `new`.
    pub fn construct(&self, class: &str, arguments: &[Value]) -> Outcome<Obj> {
        let object = self.allocate(class)?;
        match &object.shape().constructor {
            Some((run, signature)) => run(self, &object, &signature.receive(self, arguments))?,
            None if arguments.is_empty() => {}
            None => self.not_simulated(
                &format!("new {}", object.shape().short_name()),
                arguments,
                false,
            ),
        }
        Ok(object)
    }

    /// The class object of a catalogued path, which holds its statics.
    ///
    /// # Panics
    /// If the path is not catalogued. A script's paths go through [`Host::resolve_class`].
    #[inline(always)]
    pub fn class(&self, path: &str) -> Obj {
        // When `path` is a constant, the compiler does this search.
        let hot =
            HOT_CLASSES.iter().position(|hot| *hot == path).map(|at| &self.heap.hot_classes[at]);
        hot.and_then(OnceCell::get).cloned().unwrap_or_else(|| self.find_class(path, hot))
    }

    fn find_class(&self, path: &str, keep_in: Option<&OnceCell<Obj>>) -> Obj {
        let class = self.class_object(path).unwrap_or_else(|| panic!("{path} is not catalogued"));
        keep_in.map_or(class.clone(), |cell| cell.get_or_init(|| class).clone())
    }

    /// Haxe's `Type.resolveClass`.
    pub fn resolve_class(&self, path: &str) -> Option<Obj> {
        catalog::is_importable(path).then(|| self.class_object(path))?
    }

    /// Haxe's `Type.resolveEnum`: a class object whose fields are the values.
    pub fn resolve_enum(&self, path: &str) -> Option<Obj> {
        catalog::class(path).filter(|class| class.kind == ClassKind::Enum)?;
        self.class_object(path)
    }

    pub fn enum_value(&self, path: &str, name: &str) -> Value {
        self.resolve_enum(path).and_then(|class| class.entry(name)).unwrap_or_default()
    }

    fn class_object(&self, path: &str) -> Option<Obj> {
        if let Some(class) = self.heap.classes.borrow().get(path) {
            return Some(class.clone());
        }
        let shape = Shape::of_class(path)?;
        if shape.path != path {
            return self.class_object(shape.path);
        }
        let class = self.instantiate(&self.template(shape));
        self.heap.classes.borrow_mut().insert(shape.path, class.clone());
        let enumeration = catalog::class(path).filter(|class| class.kind == ClassKind::Enum);
        for member in enumeration.iter().flat_map(|class| &class.members) {
            let value = self.register(Shape::of_instance(path)?, Vec::new());
            value.set_native(Rc::new(EnumName(member.name)));
            class.set_entry(member.name, value);
        }
        self.initialise(&class).ok()?;
        Some(class)
    }

    pub fn array(&self, items: impl IntoIterator<Item = Value>) -> Obj {
        self.register(Shape::array(), items.into_iter().collect())
    }

    /// An array that converts what scripts store in it.
    pub fn typed_array(&self, element: Slot, items: Vec<Value>) -> Obj {
        let array = self.array(items);
        if element != Slot::Dynamic {
            array.set_native(Rc::new(element));
        }
        array
    }

    pub fn floats(&self, numbers: &[f64]) -> Obj {
        self.typed_array(Slot::Float, numbers.iter().map(|&number| number.into()).collect())
    }

    pub fn map(&self) -> Obj {
        self.register(Shape::map(), Vec::new())
    }

    pub fn anonymous<'a>(&self, fields: impl IntoIterator<Item = (&'a str, Value)>) -> Obj {
        let object = self.register(Shape::anonymous(), Vec::new());
        fields.into_iter().for_each(|(name, value)| object.set_entry(name, value));
        object
    }

    /// What `haxe.Json.parse` makes of a document.
    pub fn json_value(&self, json: &serde_json::Value) -> Value {
        use serde_json::Value as Json;
        match json {
            Json::Null => Value::Null,
            Json::Bool(flag) => (*flag).into(),
            Json::Number(number) => number.as_f64().into(),
            Json::String(text) => text.as_str().into(),
            Json::Array(items) => self.array(items.iter().map(|item| self.json_value(item))).into(),
            Json::Object(fields) => {
                self.anonymous(fields.iter().map(|(k, v)| (k.as_str(), self.json_value(v)))).into()
            }
        }
    }
}
