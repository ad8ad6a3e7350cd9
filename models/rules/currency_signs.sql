-- One row per sign that an amount may carry besides an ISO code, in any letter case.
-- `currency` fills an empty currency of its line. `others` use the sign too, so they do not contradict it.
-- Signs for hundredths, such as ¢ and p, are left out: such an amount is rejected.

with signs (sign, currency, others) as (
    values
    (
        '$', null,
        'USD CAD AUD NZD SGD HKD TWD MXN BRL ARS CLP COP UYU DOP CUP NIO CVE MOP WST TOP'
        || ' BBD BMD BND BSD BZD FJD GYD JMD KYD LRD NAD SBD SRD TTD XCD ZWG'
    ),
    ('£', 'GBP', 'EGP FKP GIP LBP SDG SHP SSP SYP'), ('E£', 'EGP', null),
    ('€', 'EUR', null), ('Euro', 'EUR', null), ('Euros', 'EUR', null),
    ('US$', 'USD', null), ('CA$', 'CAD', null), ('C$', null, 'CAD NIO'), ('MX$', 'MXN', null), ('R$', 'BRL', null),
    ('A$', 'AUD', null), ('AU$', 'AUD', null), ('NZ$', 'NZD', null), ('RD$', 'DOP', null),
    ('HK$', 'HKD', null), ('S$', 'SGD', null), ('SG$', 'SGD', null), ('NT$', 'TWD', null),
    ('¥', null, 'JPY CNY'), ('￥', null, 'JPY CNY'), ('JP¥', 'JPY', null), ('円', 'JPY', null),
    ('CN¥', 'CNY', null), ('RMB', 'CNY', null), ('元', null, 'CNY TWD HKD MOP'),
    ('₩', 'KRW', 'KPW'), ('￦', 'KRW', 'KPW'), ('원', 'KRW', 'KPW'),
    ('₹', 'INR', null), ('Rs', null, 'INR PKR LKR NPR MUR SCR'), ('Rs.', null, 'INR PKR LKR NPR MUR SCR'),
    ('₨', null, 'INR PKR LKR NPR MUR SCR'), ('৳', 'BDT', null), ('Rp', 'IDR', null),
    ('RM', 'MYR', null), ('฿', 'THB', null), ('₫', 'VND', null), ('đ', 'VND', null), ('₱', 'PHP', null),
    ('₭', 'LAK', null), ('៛', 'KHR', null), ('₮', 'MNT', null), ('₸', 'KZT', null), ('₪', 'ILS', null),
    ('kr', null, 'SEK NOK DKK ISK'), ('kr.', null, 'SEK NOK DKK ISK'),
    ('Fr', null, 'CHF XAF XOF XPF BIF CDF DJF GNF KMF RWF'), ('Fr.', null, 'CHF XAF XOF XPF BIF CDF DJF GNF KMF RWF'),
    ('SFr', 'CHF', null), ('SFr.', 'CHF', null),
    ('zł', 'PLN', null), ('Kč', 'CZK', null), ('Ft', 'HUF', null), ('lei', null, 'RON MDL'),
    ('лв', 'BGN', null), ('лв.', 'BGN', null), ('₴', 'UAH', null), ('грн', 'UAH', null), ('грн.', 'UAH', null),
    ('₽', 'RUB', null), ('руб', null, 'RUB BYN'), ('руб.', null, 'RUB BYN'), ('р.', null, 'RUB BYN'),
    ('₺', 'TRY', null), ('TL', 'TRY', null), ('₾', 'GEL', null), ('₼', 'AZN', null), ('֏', 'AMD', null),
    ('R', 'ZAR', null), ('₦', 'NGN', null), ('₵', 'GHS', null), ('KSh', 'KES', null),
    ('S/', 'PEN', null), ('S/.', 'PEN', null), ('₡', 'CRC', 'SVC'), ('₲', 'PYG', null)
)

select lower(sign) as sign, currency, concat_ws(' ', currency, others) as currencies
from signs
