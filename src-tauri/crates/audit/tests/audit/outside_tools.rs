//! The commands that the bundle and the manual give, run as they are written.

use tempfile::TempDir;

use crate::engagement::*;
use crate::support::*;

const MANUAL: &str = include_str!("../../../../../docs/bundle-format.md");

/// The first shell block under a heading of the manual.
fn commands(heading: &str) -> String {
    let section = MANUAL.split_once(heading).unwrap().1;
    format!("set -e\n{}", section.split_once("```sh").unwrap().1.split_once("```").unwrap().0)
}

#[test]
fn standard_tools_accept_a_bundle_and_refuse_an_altered_one() {
    let folder = TempDir::new().unwrap();
    save(&folder, "bundle.zip", &*BUNDLE);
    shell(folder.path(), "unzip -q bundle.zip").unwrap();
    let bag = folder.path().join("umc-bundle");
    let guide = Files::of(&BUNDLE).text("data/VERIFY.txt");
    let lines: Vec<_> = guide.lines().filter_map(|line| line.strip_prefix("    ")).collect();
    assert_eq!(format!("set -e\n\n{}\n", lines.join("\n")), commands("## Checking with standard tools"));
    let run = || lines.iter().map(|line| shell(&bag, line)).collect::<Vec<_>>();
    let printed = run().into_iter().collect::<Result<Vec<_>, _>>().unwrap();
    assert!(printed[0].contains(&SIX_MONTHS.0.key().signer().fingerprint()));

    shell(&bag, "echo >> data/checkpoint; echo >> bag-info.txt; echo >> tagmanifest-sha256.txt").unwrap();
    assert_eq!(
        run().iter().map(Result::is_ok).collect::<Vec<_>>(),
        [true, false, false, false, false, false]
    );
}

#[test]
fn bundle_packed_again_by_another_program_still_verifies() {
    let folder = TempDir::new().unwrap();
    save(&folder, "bundle.zip", &*BUNDLE);
    shell(folder.path(), "unzip -q bundle.zip && python3 -m zipfile -c again.zip umc-bundle").unwrap();
    check(std::fs::read(folder.path().join("again.zip")).unwrap()).unwrap();
}

#[test]
fn ssh_keygen_checks_a_receipt() {
    let (folder, line) = (TempDir::new().unwrap(), commands("### Checking one with ssh-keygen"));
    save(&folder, "receipt.txt", SIX_MONTHS.0.receipt());
    shell(folder.path(), &line).unwrap();
    save(&folder, "receipt.txt", SIX_MONTHS.0.receipt().replace("Entries: ", "Entries: 1"));
    shell(folder.path(), &line).unwrap_err();
}

#[test]
fn receipt_can_be_time_stamped() {
    let folder = TempDir::new().unwrap();
    let run = |line: &str| shell(folder.path(), line);
    let settings = "[tsa]\ndefault_tsa = test\n[test]\nserial = serial\nsigner_cert = tsa-ca.pem\n\
                    signer_key = tsa.key\nsigner_digest = sha256\ndefault_policy = 1.2.3.4\ndigests = sha256\n";
    save(&folder, "tsa.cnf", settings);
    save(&folder, "receipt.txt", SIX_MONTHS.0.receipt());
    run(
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=Test -keyout tsa.key \
         -addext extendedKeyUsage=critical,timeStamping -out tsa-ca.pem",
    )
    .unwrap();
    // A test authority on this computer answers in place of the request over HTTP.
    let manual = commands("## Time-stamping a receipt");
    let request = manual.lines().find(|line| line.starts_with("curl")).unwrap();
    let answer = "openssl ts -reply -config tsa.cnf -queryfile receipt.tsq -out receipt.tsr";
    assert!(run(&manual.replace(request, answer)).unwrap().contains("Verification: OK"));
    save(&folder, "receipt.txt", Record::new("Ashby Mills", "Audit").receipt());
    run(manual.lines().find(|line| line.contains("-verify")).unwrap()).unwrap_err();
}
