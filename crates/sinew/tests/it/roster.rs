//! Weapons from CSV, and `sinew balance`.

use sinew::prelude::*;

use crate::command::{sinew, sinew_json};
use crate::pack_folder;

fn load(csv: &[u8]) -> Result<Pack, Diagnostics> {
    let manifest = "pack.version = 1\ntables.weapons = ['w.csv']\ntags.declare = ['A']\neffects.E = {}\ncombat = { damage = 'E', amount = 'A' }";
    Pack::load_with(
        Files::Memory(vec![("pack.toml".into(), manifest.into()), ("w.csv".into(), csv.into())]),
        &Extensions::default(),
    )
}

#[test]
fn the_roster_has_its_counts_and_its_kick() {
    let content = Pack::load(pack_folder("seven-worlds")).unwrap().content;
    let weapons = content.weapons();
    let names = content.names();
    let counts = ["Urban", "Period", "Frontier", "Hunter", "SciFi"]
        .map(|cell| weapons.iter().filter(|(_, def)| def.cell == names.find(cell)).count());
    assert_eq!((counts, weapons.len()), ([65, 40, 22, 32, 38], 197));
    assert!(weapons.iter().all(|(_, def)| !def.reload_animation.is_empty()));

    let kick =
        |name| weapons[names.find(name).unwrap()].kick_of(content.recoil_patterns(), 0).length();
    assert!(kick("Marlow1899") > 2.0 * kick("Meridian"));
}

#[test]
fn a_table_reads_the_same_however_it_is_saved() {
    let clean = "name,family,class,damage,range\nA,,rifle,12.5,80\nB,A,,,40\n";
    let utf16: Vec<u8> =
        "\u{feff}Name\tFamily\tClass\tDamage\tRange\r\nA\t\tRifle\t12.5\t80\r\nB\tA\t\t\t40"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();

    let european = "\u{feff}Weapons;;;;\r\n\r\nNAME;Family;Class;Damage;Range (m);Notes\r\nA;;RIFLE;12,5;80;\"one;\r\ntwo\"\r\n;;;;\r\nB; A ;;;40\r\n";
    for file in [clean.as_bytes(), &utf16, european.as_bytes()] {
        let content = load(file).unwrap().content;
        let variant = &content.weapons()[content.names().find("B").unwrap()];
        assert_eq!(
            (variant.class, variant.damage, variant.range),
            (sinew::combat::WeaponClass::Rifle, 12.5, 40.0)
        );
    }
}

#[test]
fn a_bad_table_names_its_place_and_cause() {
    for (file, place, cause) in [
        ("name,damage\nA,lots\n", "w.csv:2:3", "lots"),
        ("name,damage\nA,12,5\n", "w.csv:2:6", "decimal comma"),
        ("name,damage\nA,\"1,200\"\n", "w.csv:2:3", "thousands"),
        ("name;damage;rpm\nA;10;1.200\n", "w.csv:2:6", "two ways"),
        ("name\tdamage\trpm\nA\t10\t1.200\n", "w.csv:2:6", "two ways"),
        ("name,damage,rpm,notes\nA,10,\"1,200\",\"1,2\"\n", "w.csv:2:6", "two ways"),
        ("name;damage;range;rpm\nA;1,5;2.5;1,200\n", "w.csv:2:11", "two ways"),
        ("name;damage;rpm\nA;1,5;1.200\n", "w.csv:2:7", "two ways"),
        ("name,damage,range\nA,1,12 s\n", "w.csv:2:5", "write the number alone, in metres"),
        ("name,damage,range\nA,1,12 cubits\n", "w.csv:2:5", "write the number alone, in metres"),
        ("name,damage,reload (m)\nA,1,2\n", "w.csv:1:13", "in seconds"),
        ("name,damage\nA,1 2\n", "w.csv:2:3", "1 2"),
        ("name,damge\nA,1\n", "w.csv:", "damage"),
        ("name,family\nA,B\nB,A\n", "w.csv:2:3", "circle"),
        ("name,damage\nA,1\nA,2\n", "w.csv:3:1", "A"),
        ("name,damage\nA,1\nTotal,1\n", "w.csv:3:1", "sums up"),
        ("1,2\n", "w.csv", "headings"),
    ] {
        let message = load(file.as_bytes()).err().unwrap().to_string();
        assert!(message.contains(place) && message.contains(cause), "{message}");
    }
}

#[test]
fn units_and_empty_columns_are_read() {
    for file in [
        &b"name,damage,range,reload,rpm\nA,1.125,12 m,1.5s,1200 rpm\n"[..],
        b"name,damage,range,reload,rpm\nA,1.125 hp,1200 cm,90 frames,20/s\n",
        b"name,damage,range (cm),Reload [ms],rpm\nA,1.125,1200,1500,1200\n",
        b"name;damage;range;reload;rpm\n;HP;cm;(ms);1/min\nA;1,125;1200,0;1500;1 200\n",
        b"name;damage;range;reload;rpm\nUnits;-;m;s;\nA;1.125;12;1.5;1'200\n",
        b",name,,damage,range,Spare,reload,rpm,spread (\xb0),,\n,A,,1.125,12,,1.5,1200,2,,\n",
    ] {
        let content = load(file).unwrap_or_else(|problems| panic!("{problems}")).content;
        let weapon = &content.weapons()[content.names().find("A").unwrap()];
        assert_eq!(
            (weapon.damage, weapon.range, weapon.reload.seconds(), weapon.rpm),
            (1.125, 12.0, 1.5, 1200.0)
        );
    }
}

#[test]
fn a_forgotten_damage_is_a_warning() {
    assert!(load(b"name,damage,range\nA,,9\n").unwrap().warnings.to_string().contains("no damage"));
}

#[test]
fn balance_gives_a_table_csv_and_plots() {
    let folder = tempfile::tempdir().unwrap();
    let pack = pack_folder("six-genres");
    let call = ["balance", pack.to_str().unwrap(), "--ranges", "5,60"];
    let (status, out, _) =
        sinew(folder.path(), &[&call[..], &["--csv", "t.csv", "--plots", "t.html"]].concat());
    let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();

    // Nine shots of 12, a tenth of a second apart.
    assert!(
        status == 0 && out.contains("0.80") && read("t.csv").contains("Carbine,Tactical,0.80,\n"),
        "{out}"
    );

    assert_eq!(read("t.html").matches("<svg").count(), 7);
    assert_eq!(sinew_json(folder.path(), &call).1["weapons"].as_array().unwrap().len(), 7);
    assert_eq!(sinew(folder.path(), &[&call[..], &["--health", "0"]].concat()).0, 2);
}
