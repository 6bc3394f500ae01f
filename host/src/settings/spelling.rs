//! Notices the names in an env file that were meant as askback's, among those of other programs.

use super::env_file::EnvFile;

/// A repository must not be able to flood the log.
const MOST_WARNINGS: usize = 10;

/// Other programs have these, or names one letter away such as `FEEDBACK_URI`.
const COMMON_NAMES: [&str; 2] = ["LOG_LEVEL", "FEEDBACK_UI"];

#[derive(Clone, Copy)]
pub enum File {
    /// The person wrote it for askback, so a rough likeness is enough.
    Chosen,
    /// Nearly all of it is for other programs, so only a slip of one key counts.
    Project,
}

/// `known` are the names of all settings.
pub fn warnings(env_file: &EnvFile, file: File, known: &[&str]) -> Vec<String> {
    let mut warnings = Vec::new();
    for written in &env_file.written_names {
        if let Some(warning) = warning(written, file, known)
            && !warnings.contains(&warning)
        {
            warnings.push(warning);
        }
        if warnings.len() == MOST_WARNINGS {
            break;
        }
    }
    warnings
}

fn warning(written: &str, file: File, known: &[&str]) -> Option<String> {
    if known.contains(&written) {
        return None;
    }
    let name = written.to_ascii_uppercase();
    let candidates = known.iter().filter(|real| could_mean(&name, real, file));
    let real = candidates.min_by_key(|real| strsim::osa_distance(&name, real))?;
    let place = match file {
        File::Chosen => "the --env-file",
        File::Project => ".env",
    };
    if name == *real {
        Some(format!("{written} in {place} should be written {real}."))
    } else {
        Some(format!("{written} in {place} is no setting, and is skipped. Did you mean {real}?"))
    }
}

fn could_mean(name: &str, real: &str, file: File) -> bool {
    // The lengths spare most names the comparison.
    let is_within = |slips: usize| {
        name.len().abs_diff(real.len()) <= slips && strsim::osa_distance(name, real) <= slips
    };
    match file {
        File::Chosen => is_within(real.len() / 4),
        File::Project if COMMON_NAMES.contains(&real) => false,
        File::Project => {
            // `VLLM_MODEL`, `LLM_MODE` and `LLM_API_KEY2` are names in their own right.
            let is_same_family = name.split('_').next() == real.split('_').next();
            let differs_at_end = name.starts_with(real) || real.starts_with(name);
            name == real || (is_same_family && !differs_at_end && is_within(1))
        }
    }
}
