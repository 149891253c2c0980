//! Files as people really save them.

use wilco::input::{Kind, SourceText, Table, cell, plain};
use wilco::mission::{self, Overrides};

use crate::{assert_has, fixture_text, open};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(bytes).collect()
}

#[test]
fn marks_line_endings_and_utf16_change_nothing_in_any_format() {
    let folder = tempfile::tempdir().unwrap();
    let written = mission::builtin("pop-up").unwrap().text.replace("Mobile", "Mobilé 移動");
    let import = |name| fixture_text(&format!("import/{name}"));
    let saves: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.replace('\n', "\r").into(),
        |text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
    ];
    for texts in [
        vec![written],
        vec![import("survey.plan")],
        ["circuit.waypoints", "fence.txt", "threats.csv"].map(import).into(),
    ] {
        let missions = saves.map(|save| {
            let paths: Vec<_> =
                (0..texts.len()).map(|i| folder.path().join(format!("my é file {i}"))).collect();
            paths
                .iter()
                .zip(&texts)
                .for_each(|(path, text)| std::fs::write(path, save(text)).unwrap());
            mission::open(&paths, &Overrides::default()).unwrap().mission
        });
        assert!(missions.iter().all(|mission| *mission == missions[0]));
    }
}

#[test]
fn what_is_not_a_mission_is_named_for_what_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    for (bytes, cause) in [
        (&b" \r\n"[..], "the file is empty"),
        (b"PK\x03\x04\0\0", "not a text file"),
        (b"[uav]\n# caf\xe9", "file:2: the text is in an encoding other than"),
        (b"<?xml version=\"1.0\"?>", "looks like XML"),
        (b"kind = \"tree\"\nformat = 1", "looks like a tree, not a mission"),
        (b"{\"kind\":\"wilco_log\",\"format\":1}", "looks like a flight log"),
        (b"name = 'Basic'\n[[step]]", "looks like a course"),
        (b"kind = \"Autopilot\"", "looks like an autopilot clone"),
        (b"kind = \"autopliot\"\n[aileron]", "did you mean `autopilot`?"),
        (b"a,b\n1,2", "looks like a CSV table"),
    ] {
        std::fs::write(&path, bytes).unwrap();
        assert_has(mission::load(&path).unwrap_err(), cause);
    }
    assert_has(mission::load(folder.path()).unwrap_err(), "this is a folder");
    assert_has(mission::load("center-line").unwrap_err(), "did you mean `centre-line`?");
    #[cfg(unix)]
    assert_has(mission::load("/dev/zero").unwrap_err(), "over the limit of 32 MiB");
}

#[test]
fn a_list_of_threats_reads_the_same_from_any_spreadsheet() {
    let threats = |csv: &str| {
        open(&["[uav]\n[[waypoint]]\nposition_km = [0, 9]", csv])
            .map(|opened| opened.mission.threats.clone())
    };
    let clean =
        threats("name,east_km,north_km,radius_m\nA,1.5,-2,1234\nB,0.125,7.125,50\n").unwrap();
    for csv in [
        "Name;East (km);North (km);Radius [m]\nA;1,5;-2;1234\nB;0,125;7,125;50",
        "sep=;\nThreats, as of May;;;\n;;;\nNAME;EAST_KM;NORTH_KM;RADIUS_M\n\nA;1,5;-2;1234\n;;;\nB;0,125;7,125;50\n",
        "radius_m\tname\teast_km\tnorth_km\tnotes\n1234\tA\t1.5\t\u{2212}2\t\"seen,\ntwice\"\n50\tB\t0.125\t7.125\n",
        "name, east_km, north_km, radius_m,,\n A ,\"1,5\", -2 ,1234,,\nB,\"0,125\",\"7,125\",5e1,,\n",
    ] {
        assert_eq!(threats(csv).as_ref(), Ok(&clean), "{csv}");
    }
    for (csv, message) in [
        (
            "east_km,north_km,radius_m\n1.5,2,\"1,234\"",
            "test:2: `1,234` under `radius_m` is ambiguous",
        ),
        (
            "east_km;north_km;radius_m\n\n1,5;2;1.234",
            "test:3: `1.234` under `radius_m` is ambiguous",
        ),
        ("east_km,north_km,radius_m\n1,5,2,30", "4 cells under 3 headings"),
        ("east_km,north_km,radius\n1,2,3", "radius with its unit"),
        ("east_km,north_km,radius_m\n1,NaN,3", "not a finite number"),
        ("east_km,north_km,radius_m\n1,2,3\n1,2,0", "test:3: `radius_m` must be above zero"),
        ("east_km,north_km,radius_m\n1,2", "`radius_m` is empty"),
        ("east_km,north_km,radius_m,notes\n1,2,3,\"old\n4,5,6,new", "test:2: a quote that opens"),
        ("1,2,3\n4,5,6", "no row of headings"),
    ] {
        assert_has(threats(csv).unwrap_err(), message);
    }
}

#[test]
fn headings_are_found_under_a_title_when_none_is_expected() {
    let source = SourceText::new("t", "Corrections, first flight\n\nroll;pitch\n0,5;1,25\n");
    let table = Table::parse(&source, &[]).unwrap();
    assert_eq!(source.kind(), Kind::Table);
    let row = table.rows().next().unwrap().unwrap();
    let cells: Vec<_> =
        table.columns().map(|(column, heading)| (heading, row.number(column).unwrap())).collect();
    assert_eq!(cells, [("roll", 0.5), ("pitch", 1.25)]);
}

#[test]
fn no_other_kind_of_file_is_read_as_a_table() {
    for name in ["mission.toml", "tree.toml", "flight.jsonl"] {
        let source = SourceText::new(name, fixture_text(&format!("format-1/{name}")));
        assert_has(Table::parse(&source, &[]).unwrap_err(), "not a CSV table");
    }
}

#[test]
fn users_text_stays_text() {
    assert_eq!(plain("a\x1b[31m\u{9b}b\tc\u{202e}é"), "a[31mb cé");
    assert_eq!(["=1+1", " @x", "\t-2", "a=b"].map(cell), ["'=1+1", "' @x", "' -2", "a=b"]);
    assert!(
        !open(&["\"\\u001b[2J\" = 1 # \x1b[2J\n[uav]"]).unwrap_err().to_string().contains('\x1b')
    );
}
