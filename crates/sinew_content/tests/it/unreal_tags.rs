use std::path::PathBuf;

use sinew_content::{Pack, UnrealTags};

use crate::write;

#[test]
#[ignore = "needs SINEW_TEST_DATA"]
fn the_files_of_real_projects_give_their_tags_alone_and_in_a_pack() {
    let data = std::env::var_os("SINEW_TEST_DATA").expect("SINEW_TEST_DATA is set");
    let data = PathBuf::from(data).join("tags");

    let expected: serde_json::Value =
        serde_json::from_slice(&std::fs::read(data.join("expected.json")).unwrap()).unwrap();
    assert!(!expected.as_object().unwrap().is_empty());

    for (file, expected) in expected.as_object().unwrap() {
        let (found, _) = UnrealTags::read(data.join(file)).unwrap();
        assert_eq!(&serde_json::to_value(&found).unwrap(), expected, "{file}");

        let folder = tempfile::tempdir().unwrap();
        write(
            folder.path(),
            &[("pack.toml", &format!("pack.version = 1\ntags.import = [{:?}]", data.join(file)))],
        );

        let pack = Pack::load(folder.path()).unwrap();
        let names = pack.content.names();
        assert_eq!(names.tags().declared(), found.tags.len());
        assert!(
            found
                .redirects
                .iter()
                .all(|(old, new)| names.tag(old).is_some() && names.tag(old) == names.tag(new))
        );
    }
}

#[test]
fn operators_quotes_and_other_sections_are_understood() {
    let text = r#"[/Script/GameplayTags.GameplayTagsSettings]
+GameplayTagList=(Tag="Dropped.By.Clear")
!GameplayTagList=ClearArray
  +gameplaytaglist = ( DevComment="a \"b\", (Tag=\"No\")", tag="Kept.One" )
.GameplayTagList=(Tag=Kept.Two)
+GameplayTagList=(Tag="Removed")
-GameplayTagList=(Tag="removed")
+GameplayTagTableList=/Game/Table.Table
[/Script/Engine.Input]
+GameplayTagList=(Tag="Elsewhere")"#;

    let (found, warnings) = UnrealTags::from_ini("t.ini", text).unwrap();
    assert_eq!(found.tags, ["Kept.One", "Kept.Two"]);
    assert!(
        warnings.len() == 1
            && warnings[0].line == 8
            && warnings[0].message.contains("not imported")
    );
}

#[test]
fn each_bad_line_is_reported() {
    let text = "+GameplayTagList=(Tag=\"A..B\")\n+GameplayTagList=(Tag=\"A\n+GameplayTagList=(Name=\"A\")\n+GameplayTagList";
    assert_eq!(
        UnrealTags::from_ini("t.ini", text)
            .unwrap_err()
            .iter()
            .map(|problem| problem.line)
            .collect::<Vec<_>>(),
        [1, 2, 3, 4]
    );

    assert!(
        UnrealTags::from_ini("t.ini", "[Audio]\nVolume=1").unwrap_err()[0]
            .message
            .contains("no gameplay tags")
    );
}

#[test]
fn a_redirect_to_no_name_is_left_out() {
    for name in ["\"\"", "", "None"] {
        let text = format!(
            "+GameplayTagRedirects=(OldTagName=\"A.Old\",NewTagName={name})\n+GameplayTagList=(Tag=\"A.B\")"
        );
        let (tags, _) = sinew_content::UnrealTags::from_ini("tags.ini", &text).unwrap();
        assert!(tags.tags == ["A.B"] && tags.redirects.is_empty());
    }
}
