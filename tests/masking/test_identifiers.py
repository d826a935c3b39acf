"""Numbers, addresses and dates. Every value here is invented."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from stdnum.br import cpf

FOUND = [
    ("pt", "pagou a «529.982.247-25» ontem", "CPF"),
    ("pt", "pagou a «52998224725» ontem", "CPF"),
    ("pt", "CPF/MF sob o nº «529.982.247-00»", "CPF"),
    ("pt", "cpf: «529 982 247 00»", "CPF"),
    ("pt", "CPF «529.982.\n247-00», casado", "CPF"),
    ("pt", "o CPF da requerida é «52998224700»", "CPF"),
    ("pt", "titular «***.982.247-**»", "CPF"),
    ("pt", "empresa «12.ABC.345/01DE-35»", "CNPJ"),
    ("pt", "empresa «12ABC34501DE35»", "CNPJ"),
    ("pt", "RG nº «MG-7.654.321» SSP/MG", "RG"),
    ("pt", "cédula de identidade «7654321»", "RG"),
    ("pt", "benefício (NB «32/987.654.321-0») cessado", "NB"),
    ("pt", "PIS «120.98765.43-2»", "NIT"),
    ("pt", "CNH n. «04987654321»", "CNH"),
    ("pt", "Centro, «49010-390», Aracaju", "CEP"),
    ("pt", "o veículo «QWZ3C45» fugiu", "PLATE"),
    ("pt", "placas «qwz-3245»", "PLATE"),
    ("pt", "OAB/«SE nº 12.345»", "OAB"),
    ("pt", "conta corrente «98765-4»", "ACCOUNT"),
    ("pt", "matrícula nº «12.345» do cartório", "LAND_REGISTRY"),
    ("pt", "ligou de «(79) 98765-4321»", "PHONE"),
    ("pt", "celular «79987654321»", "PHONE"),
    ("pt", "escreva a «zuleica.t@example.org».", "EMAIL"),
    ("pt", "no perfil «@zuleica_t» da rede", "EMAIL"),
    ("pt", "confira em «https://example.org/ver?x=123».", "URL"),
    ("pt", "informe o código «Zk9PqW3x».", "ACCESS_CODE"),
    ("pt", "sob o código verificador «1A2B-3C4D-5E6F»", "ACCESS_CODE"),
    ("pt", "mora na «Avenida dos Umbuzeiros, nº 87, apto. 302, Bairro Alto», nesta cidade", "ADDRESS"),
    ("pt", "mora na «Rua 7 de Setembro, s/n», nesta cidade", "ADDRESS"),
    ("pt", "lavra o «Sítio Umbuzeiro» há anos", "ADDRESS"),
    ("pt", "nascida em «3 de maio de 1950», casada", "BIRTH_DATE"),
    ("pt", "Data de nascimento: «03/05/1950»", "BIRTH_DATE"),
    ("pt", "natural de «Poço Redondo/SE», casada", "BIRTH_PLACE"),
    ("it", "il soggetto «BRSTRN60A01E715X» paga", "FISCAL_CODE"),
    ("it", "il soggetto «BRSTRN6LA0ME7MRX» paga", "FISCAL_CODE"),
    ("it", "c.f. «brs trn 60a01 e715x»", "FISCAL_CODE"),
    ("it", "P. IVA «01234567890»", "VAT_NUMBER"),
    ("it", "la ditta «98765430461» paga", "VAT_NUMBER"),
    ("it", "l'avviso di accertamento n. «TX9010203040/2016» è nullo", "ID_NUMBER"),
    ("it", "l'auto «FZ 123 KM» sbandò", "PLATE"),
    ("it", "censito al «foglio 12, particella 345, sub. 6» del catasto", "LAND_REGISTRY"),
    ("it", "bonifico su «IT60 X054 2811 1010 0000 0123 456» DEL MESE", "IBAN"),
    ("it", "IBAN «IT00 X054 2811 1010 0000 0123 456»", "IBAN"),
    ("it", "chiamò il «+39 347 1234567»", "PHONE"),
    ("it", "in Lucca, «via dei Gelsi n. 14», presso", "ADDRESS"),
    ("it", "in ROMA «VIA DEI GELSI 14», presso", "ADDRESS"),
    ("it", "residente in «Bagni di Lucca» da anni", "ADDRESS"),
    ("en", "SSN «219-09-9999»", "ID_NUMBER"),
    ("en", "of «14 Larch Tree Road, Dover, DE 19901», who", "ADDRESS"),
    ("en", "born on «May 3, 1950» and", "BIRTH_DATE"),
    ("en", "paid with «4111 1111 1111 1111».", "ACCOUNT"),
    ("en", "It originated in an application (no. «12345/06») against", "CASE_NUMBER"),
    ("en", "Case No. «2:19-cv-01234»\nORDER", "CASE_NUMBER"),
    ("it", "sul ricorso iscritto al n. «1234/2020» R.G. proposto", "CASE_NUMBER"),
    ("pt", "APELAÇÃO CÍVEL Nº «1.0000.21.123456-0/001»\nEMENTA", "CASE_NUMBER"),
]

WHOLE_TEXTS = {
    "neighbours": ("pt", "CPFs dos herdeiros: «529.982.247-25» «111.444.777-35»."),
    "three spellings": ("pt", "CPF «012.345.678-90», ou «01234567890», ou ainda CPF n. «1234567890»."),
    "bad checksum, repeated bare": ("pt", "CPF «529.982.247-00». O número «52998224700» consta da ficha."),
    "birth but not hearing": ("it", "Il teste, nato il «2.1.1960» a «Barga», fu sentito il 4.5.2023."),
    "long birthplace": ("it", "Il teste, nato a «Reggio nell'Emilia (RE)» il «2.1.1960», tace."),
    "earlier conviction": (
        "pt",
        "Já condenado (autos «0009876-54.2018.8.26.0100», transitado em julgado em 3/4/2019).",
    ),
    "short own number repeated": ("pt", "AÇÃO PENAL «3.517» DISTRITO FEDERAL\nVistos. AP «3517» / DF"),
    "same case, earlier appeal": (
        "pt",
        "RECURSO ESPECIAL Nº «1.0000.21.123456-0/004»\n(«1.0000.21.123456-0»/001, j. 2022)",
    ),
    "bar numbers in brackets": ("pt", "ADV.(A/S) : IVO TAMBORIL («12345/MG, 67890/RJ»)"),
    "birth date repeated": ("pt", "Nascido em «03/05/1950». Em «03.05.1950» chovia; em 04/05/2020, não."),
    "contact details": ("pt", "na «Rua dos Cajus, 9», CEP «49010-390», fone «(79) 3211-4567», e-mail «z@example.org»"),
    "own number and its access code": (
        "pt",
        "Autos nº «0001234-56.2020.8.26.0100»\nJulgo improcedente.\nAcesse «www.example.org/conferir», informe o "
        "processo «0001234-56.2020.8.26.0100» e o código «a1B2c3D4».",
    ),
}

LEFT_ALONE = [
    ("pt", "Nos termos do art. 1.022 do Código de Processo Civil e da Lei 8.213/91, fixo R$ 12.345.678,90."),
    ("pt", "O benefício de 12/03/2019 foi pago por conta de 2020, no período 2015-2019."),
    ("pt", "A Fazenda Pública recorre. A FAZENDA NACIONAL também."),
    ("pt", "Assim já se decidiu (Apelação 0009876-54.2018.8.26.0100, Rel. Des. Ivo Tamboril, julgado em 3/4/2019)."),
    ("it", "In via preliminare, nel corso del 2019, per Cass. n. 4321/2017 e l'art. 2697 c.c., l'atto è nullo."),
    ("it", "La notifica via PEC del 3.4.2021 vale euro 1.234.567,00."),
    ("en", "Taking into account 1,200 pages filed on 3 May 2001, see 42 U.S.C. § 1983."),
]


@pytest.mark.parametrize(("language", "text", "label"), FOUND)
def test_identifier_is_masked_under_its_kind(mask, check_masks, language, text, label):
    check_masks(language, text)
    assert [span.label for span in mask(language, text.replace("«", "").replace("»", "")).spans] == [label]


@pytest.mark.parametrize(("language", "text"), WHOLE_TEXTS.values(), ids=WHOLE_TEXTS)
def test_each_of_several_identifiers_is_masked(check_masks, language, text):
    check_masks(language, text)


@pytest.mark.parametrize(("language", "text"), LEFT_ALONE)
def test_laws_precedents_amounts_and_dates_stay(check_masks, language, text):
    check_masks(language, text)


def test_the_known_case_number_is_masked_even_in_a_citation(check_masks):
    text = "Como dito (AI «00012345620208260100», Rel. Des. Ivo Tamboril, DJe 3/4/2021), mantenho."
    check_masks("pt", text, case_number="0001234-56.2020.8.26.0100")


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.integers(10**7, 10**9 - 1), st.sampled_from(["pt", "it", "en", None]), st.booleans())
def test_any_valid_cpf_is_masked_with_no_label_in_any_language(check_masks, base, language, punctuated):
    number = next(digits for check in range(100) if cpf.is_valid(digits := f"{base:09}{check:02}"))
    check_masks(language, f"ref. «{cpf.format(number) if punctuated else number}», ok")
