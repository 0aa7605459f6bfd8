//! Everything that documents define: settings, materials, rules and places.
//!
//! This is the resolved text, in users' units. [`Tables`](crate::spec::Tables) is its compiled form.

mod material;
mod patch;
mod places;
mod rule;
mod settings;
mod source;

use std::collections::BTreeSet;
use std::sync::LazyLock;

pub use material::{Burst, Color, Explosive, Holds, Material, MaterialDef};
pub use patch::List;
use patch::Named;
pub use places::*;
pub use rule::{Amounts, Fall, Group, Prop, QUANTITIES, Rule, RuleDef, Selector, UpTo};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
pub use settings::{CellEvents, Explosions, ExplosionsDef, FireChecks, FireChecksDef, Settings, SettingsDef, Weather};
pub(crate) use source::document_of_settings;
pub use source::{Source, decode};

use crate::error::{Error, Result, at_most};
use crate::{MaterialId, limits};

/// A mod: additions, patches and removals. Its sections are those of a scene file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[expect(missing_docs, reason = "each section is documented by its type")]
pub struct Document {
    pub settings: SettingsDef,
    pub fire_checks: FireChecksDef,
    pub explosions: ExplosionsDef,
    pub material: List<MaterialDef>,
    pub rule: List<RuleDef>,
    pub zone: List<ZoneDef>,
    pub climate: List<ClimateDef>,
    pub protect: List<ProtectDef>,
    pub hook: List<HookDef>,
    pub wind: List<WindDef>,
}

impl Document {
    /// The keys at the top of a document.
    pub const SECTIONS: [&str; 10] =
        ["settings", "fire_checks", "explosions", "material", "rule", "zone", "climate", "protect", "hook", "wind"];

    /// Reads TOML or JSON.
    pub fn parse(text: &str) -> Result<Self> {
        Source::parse(text)?.decode()
    }
}

/// A ruleset: what a stack of documents comes to.
///
/// ```
/// # use emberfield::Rules;
/// let rules = Rules::elements().with(r#"material = [{ id = "oak", extends = "wood", fuel = 40 }]"#)?;
/// assert!(rules.material("oak").is_some_and(|oak| oak.flammable && oak.fuel == 40.0));
/// # Ok::<(), emberfield::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(missing_docs, reason = "each section is documented by its type")]
pub struct Rules {
    pub settings: Settings,
    pub fire_checks: FireChecks,
    pub explosions: Explosions,
    /// By id. A removed material leaves a gap, so that ids are never reused.
    materials: Vec<Option<Material>>,
    pub rules: Vec<Rule>,
    /// The rules that `builtin_rules = false` switches off.
    builtin: BTreeSet<String>,
    pub zones: Vec<Zone>,
    pub climates: Vec<Climate>,
    pub protects: Vec<Protect>,
    pub hooks: Vec<Hook>,
    pub winds: Vec<Wind>,
}

impl Rules {
    /// The built-in materials and rules, with fire that spreads by heat.
    pub fn elements() -> Self {
        static ELEMENTS: LazyLock<Rules> = LazyLock::new(|| {
            let blank = Rules {
                settings: Settings::default(),
                fire_checks: FireChecks::default(),
                explosions: Explosions::default(),
                materials: Vec::new(),
                rules: Vec::new(),
                builtin: BTreeSet::new(),
                zones: Vec::new(),
                climates: Vec::new(),
                protects: Vec::new(),
                hooks: Vec::new(),
                winds: Vec::new(),
            };
            let rules = blank.with(Rules::ELEMENTS).expect("the built-in ruleset is valid");
            Rules { builtin: rules.rules.iter().map(|rule| rule.id.clone()).collect(), ..rules }
        });
        ELEMENTS.clone()
    }

    /// The built-in materials, with fire that spreads by timed checks and the other elements off.
    pub fn fire_manager() -> Self {
        Self::elements().with(Self::FIRE_MANAGER).expect("the built-in ruleset is valid")
    }

    /// The document behind [`elements`](Self::elements).
    pub const ELEMENTS: &str = include_str!("elements.toml");
    /// The document that turns that into [`fire_manager`](Self::fire_manager).
    pub const FIRE_MANAGER: &str = include_str!("fire-manager.toml");

    /// The rules with a TOML or JSON document applied and checked. An error carries its line.
    ///
    /// ```
    /// # use emberfield::*;
    /// let rules = Rules::elements().with("[settings]\ntick_rate = 30")?;
    /// assert_eq!(rules.settings.tick_rate, 30);
    /// assert!(rules.with("[settings]\ntick_rat = 30").is_err());
    /// # Ok::<(), emberfield::Error>(())
    /// ```
    pub fn with(&self, text: &str) -> Result<Self> {
        let source = Source::parse(text)?;
        let rules = self.patched(&source.decode()?).and_then(|rules| rules.check().map(|()| rules));
        rules.map_err(|error| source.locate(error))
    }

    /// The rules with `document` applied. Values and names are not checked until [`check`](Self::check),
    /// so that one document of a stack may rely on a later one.
    pub fn patched(&self, document: &Document) -> Result<Self> {
        let mut next = self.clone();
        next.settings.patch(&document.settings);
        next.fire_checks.patch(&document.fire_checks);
        next.explosions.patch(&document.explosions);
        patch_all("material", &mut next.materials, &document.material)?;
        at_most("materials", next.materials.len(), limits::MATERIALS)?;
        patch_list("rule", &mut next.rules, &document.rule, limits::RULES)?;
        next.builtin.retain(|id| document.rule.iter().all(|rule| rule.id != *id));
        let removed = document.rule.iter().filter(|rule| rule.remove);
        removed.for_each(|rule| next.settings.disabled_rules.0.retain(|id| *id != rule.id));
        patch_list("zone", &mut next.zones, &document.zone, limits::PLACES)?;
        patch_list("climate", &mut next.climates, &document.climate, limits::PLACES)?;
        patch_list("protect", &mut next.protects, &document.protect, limits::PLACES)?;
        patch_list("hook", &mut next.hooks, &document.hook, limits::PLACES)?;
        patch_list("wind", &mut next.winds, &document.wind, limits::PLACES)?;
        Ok(next)
    }

    /// Like [`patched`](Self::patched), but refuses to change the world's geometry or clock.
    pub fn modded(&self, document: &Document) -> Result<Self> {
        let next = self.patched(document)?;
        let fixed = |key| Err(Error::invalid("is fixed when the world is made").within(key).within("settings"));
        match (next.settings.tick_rate == self.settings.tick_rate, next.settings.cell_size == self.settings.cell_size) {
            (false, _) => fixed("tick_rate"),
            (_, false) => fixed("cell_size"),
            _ => Ok(next),
        }
    }

    /// Refuses values that are out of range and names that nothing has.
    pub fn check(&self) -> Result<()> {
        crate::tables::Tables::compile(self.clone().into(), &BTreeSet::new()).map(drop)
    }

    /// Every material, with its id.
    pub fn materials(&self) -> impl Iterator<Item = (MaterialId, &Material)> {
        (0..=u16::MAX).zip(&self.materials).filter_map(|(id, material)| Some((MaterialId(id), material.as_ref()?)))
    }

    /// The material with this name.
    pub fn material(&self, name: &str) -> Option<&Material> {
        self.materials.iter().flatten().find(|material| material.id == name)
    }

    /// The material with this id.
    #[inline]
    pub fn material_by_id(&self, id: MaterialId) -> Option<&Material> {
        self.materials.get(usize::from(id.0))?.as_ref()
    }

    /// How many material ids have been given out.
    pub fn material_ids(&self) -> usize {
        self.materials.len()
    }

    /// Whether `rule` is switched on.
    pub fn is_enabled(&self, rule: &Rule) -> bool {
        rule.group.is_none_or(|group| self.settings.is_on(group))
            && !self.settings.disabled_rules.contains(&rule.id)
            && (self.settings.builtin_rules || !self.builtin.contains(&rule.id))
    }

    /// The rules that can never act because they need a tag which no material has, nor any of `body_tags`.
    pub fn warnings(&self, body_tags: &[&str]) -> Vec<String> {
        let tags: BTreeSet<&str> =
            self.materials().flat_map(|(_, material)| material.tags.iter()).map(|tag| &**tag).collect();
        let selectors = self.rules.iter().flat_map(|rule| [(rule, &rule.from), (rule, &rule.to)]);
        let wanted = selectors.flat_map(|(rule, selector)| selector.tag.iter().map(move |tag| (rule, tag)));
        wanted
            .filter(|(rule, tag)| {
                !self.builtin.contains(&rule.id) && !tags.contains(&***tag) && !body_tags.contains(&&***tag)
            })
            .map(|(rule, tag)| format!("rule `{}` names the tag `{tag}`, which no material or body has", rule.id))
            .collect()
    }
}

fn patch_list<T: Named>(kind: &'static str, list: &mut Vec<T>, patches: &[T::Patch], limit: usize) -> Result<()> {
    let mut entries = list.drain(..).map(Some).collect();
    patch_all(kind, &mut entries, patches)?;
    list.extend(entries.into_iter().flatten());
    at_most("entries", list.len(), limit).map_err(|error| error.within(kind))
}

fn patch_all<T: Named>(kind: &'static str, entries: &mut Vec<Option<T>>, patches: &[T::Patch]) -> Result<()> {
    if patches.is_empty() {
        return Ok(());
    }
    let named = entries.iter().enumerate().filter_map(|(place, entry)| Some((entry.as_ref()?.id().to_owned(), place)));
    let mut places: FxHashMap<String, usize> = named.collect();
    for (index, patch) in patches.iter().enumerate() {
        let find = |key, id| {
            let unknown = || Error::unknown(kind, id, entries.iter().flatten().map(T::id));
            places.get(id).copied().ok_or_else(|| unknown().within(key).within(index).within(kind))
        };
        let (id, extends, remove) = T::header(patch);
        if id.is_empty() {
            return Err(Error::invalid("needs an `id`").within(index).within(kind));
        }
        if remove {
            let place = find("id", id)?;
            entries[place] = None;
            places.remove(id);
            continue;
        }
        let base = extends.map(|base| find("extends", base)).transpose()?.or(places.get(id).copied());
        let entry = base.and_then(|place| entries[place].clone()).unwrap_or_default().patched(patch);
        match places.get(id) {
            Some(&place) => entries[place] = Some(entry),
            None => {
                places.insert(id.to_owned(), entries.len());
                entries.push(Some(entry));
            }
        }
    }
    Ok(())
}
