//! What is left to translate: the counts of every language, and a page of one language's texts.

use lorepack::{Pack, Result};
use serde_json::{Value as Json, json};

use super::Params;
use super::values::link;
use crate::record_names::RecordFinder;
use crate::shared_state::Snapshot;
use crate::translations::{FieldCounts, LanguageReport, NoSurvey, Report, TextFinding};

const PAGE_LEN: usize = 50;

/// `pack` is in the language that is asked about.
pub(super) fn translations(snapshot: &Snapshot, pack: &Pack, params: &Params) -> Result<Json> {
    match snapshot.report_on_sources() {
        Ok(report) => describe(&report, "sources", pack, params),
        Err(NoSurvey::BuiltPack) => describe(snapshot.report_on_pack()?, "pack", pack, params),
        Err(NoSurvey::Stale) => describe(snapshot.report_on_pack()?, "stalePack", pack, params),
        Err(NoSurvey::Failed(message)) => Ok(json!({ "error": message })),
    }
}

/// `basis` tells the page what the report was made from.
fn describe(report: &Report, basis: &str, pack: &Pack, params: &Params) -> Result<Json> {
    let mut languages = Vec::new();
    for (tag, language) in report {
        languages.push(json!({ "tag": tag, "total": total(&language.fields) }));
    }
    let tag = pack.language().unwrap_or(pack.default_language());
    let mut chosen = Json::Null;
    if let Some(language) = report.get(tag) {
        chosen = describe_language(tag, language, pack, params)?;
    }
    Ok(json!({ "basis": basis, "languages": languages, "chosen": chosen }))
}

fn describe_language(
    tag: &str,
    language: &LanguageReport,
    pack: &Pack,
    params: &Params,
) -> Result<Json> {
    let mut fields = Vec::new();
    for counts in &language.fields {
        fields.push(json!({
            "field": counts.field,
            "catalog": counts.catalog,
            "counts": total(std::slice::from_ref(counts)),
        }));
    }
    Ok(json!({
        "tag": tag,
        "total": total(&language.fields),
        "fields": fields,
        "unused": language.unused,
        "found": page(language, pack, params)?,
    }))
}

fn total(fields: &[FieldCounts]) -> Json {
    let sum = |count: fn(&FieldCounts) -> usize| fields.iter().map(count).sum::<usize>();
    json!({
        "texts": sum(|field| field.texts),
        "missing": sum(|field| field.missing),
        "fuzzy": sum(|field| field.fuzzy),
        "placeholders": sum(|field| field.placeholders),
    })
}

/// A page of the findings of the kind that the parameter `kind` names. The parameter `field` keeps
/// only those of one field.
fn page(language: &LanguageReport, pack: &Pack, params: &Params) -> Result<Json> {
    let kind = params.text("kind");
    let field = params.text("field");
    let mut findings = Vec::new();
    for finding in &language.findings {
        if finding.kind == kind && (field.is_empty() || finding.field == field) {
            findings.push(finding);
        }
    }

    let page = params.page(findings.len(), PAGE_LEN);
    let mut finder = RecordFinder::default();
    let mut rows = Vec::new();
    for finding in findings.iter().skip(page * PAGE_LEN).take(PAGE_LEN) {
        rows.push(row(finding, pack, &mut finder)?);
    }
    Ok(json!({
        "count": findings.len(),
        "page": page + 1,
        "pageLength": PAGE_LEN,
        "rows": rows,
    }))
}

fn row<'p>(finding: &TextFinding, pack: &'p Pack, finder: &mut RecordFinder<'p>) -> Result<Json> {
    // The sources are read after the build, so they can have a record that the pack does not yet.
    let mut links = Vec::new();
    if let Some((table_name, _)) = finding.field.split_once('.')
        && let Ok(table) = pack.table(table_name)
    {
        for record in finder.find(table, &finding.key)? {
            links.push(link(record)?);
        }
    }
    Ok(json!({
        "field": finding.field,
        "key": finding.key,
        "links": links,
        "source": finding.source,
        "translation": finding.translation,
        "detail": finding.detail,
        "place": finding.place,
    }))
}
