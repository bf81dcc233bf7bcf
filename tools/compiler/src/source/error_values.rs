//! What spreadsheets show, and save as text, for a formula that failed.
//!
//! These are lists and not a pattern, since `#WIN!` and `#FF0000` are values that games have.

/// Those of Excel, Google Sheets and LibreOffice, which translate most of them. Spanish opens each
/// with `¡` or `¿`, which is left out here.
const ERRORS: [&str; 17] = [
    // English
    "DIV/0! N/A NAME? NULL! NUM! REF! VALUE! ERROR! SPILL! CALC! FIELD! BLOCKED! CONNECT! BUSY! \
     UNKNOWN! PYTHON! EXTERNAL! TIMEOUT! GETTING_DATA",
    // German
    "BEZUG! NV WERT! ZAHL! ÜBERLAUF! KALK! FELD!",
    // French
    "NOM? NOMBRE! NUL! VALEUR! PROPAGATION! EPARS! CHAMP!",
    // Spanish, Portuguese and Italian
    "N/D N/D! N/DISP NOMBRE? NOME? NULO! NULLO! NÚM! RIF! VALOR! VALORE! DESBORDAMIENTO! DESPEJAR! ESPANSIONE!",
    // Dutch
    "DEEL/0! GETAL! LEEG! N/B NAAM? VERW! WAARDE! OVERLOOP!",
    // Danish and Norwegian
    "DIVISION/0! I/T NAVN? REFERENCE! VERDI! VÆRDI! OVERLØB!",
    // Swedish
    "NAMN? OGILTIGT! REFERENS! SAKNAS! SKÄRNING! VÄRDEFEL!",
    // Finnish
    "ARVO! JAKO/0! LUKU! NIMI? PUUTTUU! TYHJÄ! VIITTAUS!",
    // Polish
    "ADR! ARG! DZIEL/0! LICZBA! NAZWA? ZERO! ROZLANIE!",
    // Czech
    "ČÍSLO! DĚLENÍ_NULOU! HODNOTA! NÁZEV? NENÍ_K_DISPOZICI ODKAZ!",
    // Hungarian
    "ÉRTÉK! HIÁNYZIK HIV! NÉV? NULLA! SZÁM! ZÉRÓOSZTÓ!",
    // Turkish
    "AD? BAŞV! BOŞ! DEĞER! SAYI! SAYI/0! YOK",
    // Russian
    "ДЕЛ/0! ЗНАЧ! ИМЯ? Н/Д ПУСТО! ССЫЛКА! ЧИСЛО! ПЕРЕНОС! ВЫЧИСЛ!",
    // Bulgarian
    "ИМЕ? ПРАЗНО! РЕФ! СТОЙНОСТ!",
    // Greek
    "Δ/Υ ΑΝΑΦ! ΑΡΙΘ! ΔΙΑΙΡ./0! ΚΕΝΟ! ΟΝΟΜΑ? ΤΙΜΗ!",
    // Japanese
    "スピル!",
    // Chinese and Korean
    "溢出! 溢位! 분산!",
];

/// What stands before the number in LibreOffice's own errors, such as `Err:520`.
const NUMBERED_ERRORS: [&str; 10] = [
    "Err",
    "Fehler",
    "Erro",
    "Fout",
    "Błąd",
    "Ошибка",
    "エラー",
    "错误",
    "錯誤",
    "오류",
];

pub(super) fn is_error_value(text: &str) -> bool {
    const LONGEST: usize = 32;
    if text.len() > LONGEST {
        return false;
    }
    if let Some(name) = text.strip_prefix('#') {
        let name = name.trim_start_matches(['¡', '¿']);
        return ERRORS
            .iter()
            .any(|language| language.split(' ').any(|known| known == name));
    }
    let Some((word, number)) = text.split_once(':') else {
        return false;
    };
    let is_error_number = number
        .trim()
        .parse()
        .is_ok_and(|number: u16| (500..600).contains(&number));
    is_error_number && NUMBERED_ERRORS.contains(&word.trim_end())
}
