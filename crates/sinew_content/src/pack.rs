//! Loading a pack.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sinew_anim::AnimationLibrary;

use sinew_core::data::{Data, Loader, Value};
use sinew_core::{Diagnostics, Names};
use sinew_sim::{Content, Extensions};

use crate::files::MANIFEST;
use crate::merge::PackMerger;
use crate::presentation::Presentation;
use crate::{Bundle, Files, ModelSummary, families, model};

/// The sections in which a definition can name a `family`.
const WITH_FAMILIES: [&str; 4] = ["items", "levels", "pawns", "weapons"];

/// A pack that has been loaded and checked.
#[derive(Clone)]
#[non_exhaustive]
pub struct Pack {
    /// The name that `[pack]` gives, or `unnamed`.
    pub name: String,
    /// The definitions that a tick reads.
    pub content: Arc<Content>,
    /// The pack's animation: databases, action clips and choosers.
    pub repertoire: Arc<AnimationLibrary>,
    /// The pack's cameras, sounds, effects and display.
    pub presentation: Arc<Presentation>,
    /// For each database whose `clips` are on disk: the path of the clips, and the path of its file.
    #[doc(hidden)]
    pub database_paths: Vec<(sinew_anim::DatabaseId, [PathBuf; 2])>,
    /// The path of the file that `[navigation] baked` names, if that is on disk.
    #[doc(hidden)]
    pub baked_tiles_path: Option<PathBuf>,
    /// What was made of each glTF or FBX file that a level, a prop or a type of object names.
    pub models: Vec<ModelSummary>,
    /// Problems that did not stop the load.
    pub warnings: Diagnostics,
    /// The pack's folder or its bundle, if it was loaded from a path.
    pub folder: Option<PathBuf>,
}

impl Pack {
    /// Loads the pack in a folder, or in the file of a [`Bundle`].
    ///
    /// # Errors
    /// Every problem in its files.
    pub fn load(folder: impl AsRef<Path>) -> Result<Self, Diagnostics> {
        Self::load_with(folder.as_ref(), &Extensions::default())
    }

    /// Loads a pack from the text of one file, which needs no `[pack]` table.
    ///
    /// # Errors
    /// Every problem in the text.
    pub fn from_toml(text: &str) -> Result<Self, Diagnostics> {
        Self::from_toml_with(text, &Extensions::default())
    }

    /// As [`Pack::from_toml`], for a pack that may name a game's own extensions.
    ///
    /// # Errors
    /// Every problem in the text.
    pub fn from_toml_with(text: &str, extensions: &Extensions) -> Result<Self, Diagnostics> {
        let files =
            vec![(MANIFEST.into(), b"pack.version = 1".into()), ("text.toml".into(), text.into())];
        Self::load_with(Files::Memory(files), extensions)
    }

    /// Loads a pack that may name a game's own extensions, from a folder or from other [`Files`].
    ///
    /// # Errors
    /// Every problem in its files.
    pub fn load_with(
        files: impl Into<Files>,
        extensions: &Extensions,
    ) -> Result<Self, Diagnostics> {
        match files.into() {
            Files::Folder(path) if Bundle::is_at(&path) => {
                let pack = Self::gather(&Bundle::read(&path)?.files(), extensions)?;
                Ok(Self { folder: Some(path), ..pack })
            }
            files => Self::gather(&files, extensions),
        }
    }

    fn gather(files: &Files, extensions: &Extensions) -> Result<Self, Diagnostics> {
        let mut merger = PackMerger::default();
        let manifest = merger.pack(files);
        let PackMerger { document, mut problems, tick_rate, incomplete, models, .. } = merger;
        let mut root = document.finish();

        if let Data::Table(sections) = &mut root.data {
            for section in
                sections.iter_mut().filter(|section| WITH_FAMILIES.contains(&section.key.as_str()))
            {
                families::expand(&mut section.value, &mut problems);
            }
        }
        sinew_ability::expand_calls(&mut root, &mut problems);

        let mut summaries = Vec::new();
        let content = manifest.is_some().then(|| {
            let mut loader = Loader::new(&root, Names::default(), &mut problems);
            if incomplete {
                loader.doubt_names();
            }

            let mut import = |loader: &mut Loader<'_>, path: &Value, definition: [&str; 2]| {
                let (_, files, name) = models.iter().find(|model| model.0 == path.span)?;
                let (imported, summary) = model::import(loader, path, (files, name), definition)?;
                summaries.push(summary);
                Some(imported)
            };

            let content =
                Content::read(&mut loader, tick_rate.unwrap_or_default(), extensions, &mut import);
            let animation = crate::animation::read(&mut loader, &models);
            let presentation = Presentation::read(&mut loader);
            let (tiles, tiles_path) = crate::baked_tiles::read(&mut loader, &models);
            crate::rules::check(&mut loader);
            loader.refuse_unknown_sections();
            (content.with_baked_tiles(tiles), animation, presentation, tiles_path)
        });

        let ((content, (repertoire, database_paths), presentation, baked_tiles_path), warnings) =
            problems.into_result(content)?;
        let folder = if let Files::Folder(folder) = files { Some(folder.clone()) } else { None };
        let name = manifest.and_then(|manifest| manifest.name).unwrap_or_else(|| "unnamed".into());

        Ok(Self {
            name,
            content: Arc::new(content),
            repertoire: Arc::new(repertoire),
            presentation: Arc::new(presentation),
            database_paths,
            baked_tiles_path,
            models: summaries,
            warnings,
            folder,
        })
    }

    /// Whether a path is a pack's folder, or a bundle.
    pub fn is_in(folder: &Path) -> bool {
        folder.join(MANIFEST).is_file() || Bundle::is_at(folder)
    }
}
