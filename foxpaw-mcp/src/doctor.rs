//! `foxpaw doctor`: checks each link from this binary to the extension, and says how to mend a broken one.

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::Value;

use crate::install::{HOST_NAME, extension_path, manifest_path, user_home};
use crate::link::{Link, Mismatch};
use crate::report::{Exit, plain};
use crate::{firefox, leftovers, sandbox, socket};

fn firefox() -> Result<String> {
    let found = firefox::find(env::var_os("FIREFOX").as_deref())?;
    Ok(format!("Firefox {} is at {}", found.version, found.program.display()))
}

fn registration() -> Result<String> {
    let path = manifest_path(&user_home()?, HOST_NAME);
    let bytes = fs::read(&path).ok().context("the native host is not registered: run `foxpaw install`")?;
    let manifest: Value = serde_json::from_slice(&bytes).unwrap_or_default();
    let named = manifest["path"].as_str().map(PathBuf::from);
    let named = named.with_context(|| format!("{} is damaged: run `foxpaw install`", path.display()))?;
    let own = env::current_exe()?;
    // From npm's cache, a copy is registered.
    let is_this =
        fs::canonicalize(&named).ok() == fs::canonicalize(&own).ok() || fs::read(&named).ok() == Some(fs::read(own)?);
    ensure!(is_this, "Firefox starts {}, not this program: run `foxpaw install`", named.display());
    Ok(format!("The native host is registered in {}", path.display()))
}

async fn profiles() -> Result<Vec<Result<String>>> {
    let mut findings = Vec::new();
    for path in socket::all(&socket::home()?) {
        let id = path.file_name().unwrap_or_default().display();
        findings.push(match Link::open(&path, "foxpaw doctor").await.map(|link| link.greeting) {
            Ok(own) if own.host_access => Ok(format!("Profile {id} is connected, with foxlend {}", own.version)),
            Ok(_) => Err(anyhow!("foxlend in profile {id} has no access to websites: allow it in its sidebar")),
            Err(error) if error.is::<Mismatch>() => Err(anyhow!("profile {id}: {error}")),
            Err(_) => continue,
        });
    }
    let (extension, home) = (extension_path()?, user_home()?);
    let advice: String = sandbox::installed().iter().map(|sandbox| format!(". {}", sandbox.advice(&home))).collect();
    ensure!(
        !findings.is_empty(),
        "no Firefox is connected: start it, load {} at about:debugging unless it has foxlend, and open that \
         sidebar{advice}",
        extension.display()
    );
    Ok(findings)
}

pub async fn examine() -> Result<Exit> {
    let mut findings = vec![firefox(), registration()];
    let connected = profiles().await;
    let left = leftovers::find(&user_home()?, connected.is_ok());
    findings.extend(connected.unwrap_or_else(|error| vec![Err(error)]));
    findings.extend(left.into_iter().map(|leftover| Err(anyhow!(leftover))));
    for finding in &findings {
        println!("{}", plain(&finding.as_ref().map_or_else(|error| format!("✗ {error}"), |fact| format!("✓ {fact}"))));
    }
    Ok(if findings.iter().all(Result::is_ok) { Exit::Verified } else { Exit::NotCompleted })
}
