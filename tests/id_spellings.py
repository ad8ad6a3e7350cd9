"""Ids as people and their tools write them."""

IDFA = "0A1B2C3D-1111-4222-8333-44445555AAAA"
# As delivered: as it is matched, or None if it is ignored.
SPELLINGS = {
    "customer_id": {
        **{'="0031"': "0031", "'0032": "0032", "'0033'": "0033", "34.0": "34", "35.00": "35", "36,0": "36"},
        **{
            "\u200e37\ufeff": "37",
            "e\u0301a": "\u00e9a",
            "\x1b38": "38",
            "3E12": "3E12",
            "3.5": "3.5",
            "3.000": "3.000",
        },
        **dict.fromkeys(["5.5E+11", "5,5e+11", "5E+11", "5.5E11", "0", "0.0", "#n/a", "[object Object]", "TOTAL"]),
    },
    "email": {
        **{"Al Roy <Al@x.org>": "al@x.org", "<b@x.org>": "b@x.org", "MAILTO:c@x.org?subject=Hi": "c@x.org"},
        **{"d@x.org;": "d@x.org", "o'e@x.org": "o'e@x.org", "'f@x.org'": "f@x.org"},
        **dict.fromkeys(["g h@x.org", "i@x,org", "j@x.org.", "K <k@x.org>; L <l@x.org>", "m@x.org, N <n@x.org>"]),
    },
    "phone": {
        **{"+44 (0)20 7946-0101": "+442079460101", "0044.20.7946/0102": "+442079460102"},
        **{"'+44 020 7946 0103": "+442079460103", "+39 02 1234 5678": "+390212345678"},
        **{"(020) 7946 0104": "02079460104", "tel:+1-202-555-0105": "+12025550105"},
        **dict.fromkeys(["12345", "000-0000000", "+44 207946106 x7", "4.47701E+11", "+442079460107 / +442079460108"]),
    },
    "idfa": {IDFA.lower(): IDFA},
    "aaid": {IDFA: IDFA.lower()},
}
