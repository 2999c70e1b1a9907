"""What shops print beside prices, codes and stock, in the languages that they sell in.

Each list is lower case. Commas part its entries, which are regular expressions.
"""

from __future__ import annotations

import re

# Scripts without spaces have no start of a word, so only these letters may not adjoin an entry.
_LETTER = "a-zà-öø-žа-яіїє"


def _entries(entries: str) -> str:
    return "|".join(entry.strip() for entry in re.split(r",\s", entries) if entry.strip())


def _anywhere(entries: str) -> re.Pattern[str]:
    return re.compile(rf"(?m)(?<![{_LETTER}])(?=\w)(?:{_entries(entries)})(?![{_LETTER}])")


def _ending(entries: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![{_LETTER}])(?:{_entries(entries)})[\s:：.(]*$")


def _opening(entries: str) -> re.Pattern[str]:
    return re.compile(rf"(?m)^[ *(\[〈【]*(?:{_entries(entries)})(?![{_LETTER}])")


# Before a sum.
PRICE = _ending(r"""
    price, now, only, our price, pay, preis, jetzt, nur, prix, precio, ahora, preço, por, prezzo,
    prijs, pris, hinta, hind, cena, cijena, kaina, preț, pret, ár, fiyatı?, цена, ціна, τιμή, السعر,
    מחיר, 価格, 价格, 售價, 特價, 網路價, 판매가, giá, ราคา, harga, price is,
    (?:current|starting) bid
""")
FORMER_PRICE = _ending(r"""
    was, reg, regularly, originally, (?:list|regular|retail|original|old|previous|normal) price,
    rrp, msrp, m\.r\.p, mrp, compare at, don't pay, uvp, statt, vorher, unverb\. preisempf, ehem,
    au lieu de, avant, ancien prix, prix (?:conseillé|initial|habituel|de référence), antes, pvpr?,
    sugg, comp\. value, precio (?:recomendado|normal|habitual|anterior|regular|de lista),
    prezzo (?:consigliato|di listino), invece di, anziché, adviesprijs, ord\. pris, førpris, før,
    cena regularna, běžná cena, původně, prp, pre[țt] vechi, старая цена, было, 定価, 通常価格,
    参考価格, 原价, 原價, 市價, 정가, giá gốc
""")
EXTRA_BEFORE = _ending(r"""
    over, above, under, spend, worth, up to, save, saving, savings, discount, extra, plus, get, tax,
    vat, deposit, fee, as low as,
    (?:payments|instal+ments|cuotas|parcelas|raten|rate|mensualités|fois)[^\d]{,22},
    \d+ ?[x×](?: de)?, approx, approximately, circa, environ, ca, über, sparen(?: sie)?, ersparnis,
    pfand, zzgl, dès, économisez, economisez, économie de, dont, soit, ahorras?, ahorro,
    superiore?s? a, economize, acima de, risparmi[ao]?, sconto, oltre, bespaar, boven, spara?,
    powyżej, oszczędzasz, ušetříte, nad, economisesti, экономия, скидка, выгода, 满, 滿, 省,
    tiết kiệm, \+, \w*=
""")
# Before or after a sum, on its line.
EXTRA = _anywhere(r"""
    shipping, delivery, postage, orders, coupon, voucher, gift card, cashback, credit, per month,
    monthly, apr, interest, versand\w*, lieferung, gutschein, monatlich, livraison, frais de port,
    d'achats?, envío, envíos, cuotas, meses, frete, juros, spedizione, consegna, ordini, verzending,
    frakt, fragt, dostawa, doprava, livrare, rate lunare, szállítás, kargo, taksit, доставка,
    доставки, кредит, рассрочк\w+, משלוח, الشحن, 送料, 运费, 運費, 免運, 배송비
""")
# After a sum.
_PER = r"(?:/|per |pro |par |por |je |al |za |a )\s?(?:\d+\s?)?"
EXTRA_AFTER = _opening(rf"""
    {_PER}(?:k?g|m?l|cl|lb|oz|fl\.? ?oz|ounce|count|litre|liter|litro|kilo\w*|кг|л),
    {_PER}(?:mo|month|monat|mois|mes|mês|mese|maand|mies|luna|мес|wk|week), off, discount, or more,
    and (?:up|over), saved, rabatt, de (?:réduction|remise|descuento|desconto), di sconto, korting,
    x \d+
""")
_NET = r"""
    (?:ex|excl?|excluding|without|before|bez)\.? (?:tax|vat|gst),
    (?:excl?|ohne|exkl|sin|senza|bez|brez|fără|без)\.? (?:btw|mwst|moms|iva|dph|ddv|pdv|tva|ндс),
    netto, ht, hors taxes?, \+ ?(?:iva|vat|gst), 税抜
"""
NET_BEFORE, NET_AFTER = _ending(_NET), _opening(_NET)
RANGE = re.compile(r"\s*(?:[-–—~〜～]|to|bis|à|a|до)\s*")

# A list's first entry, which asks for a choice.
PROMPT = _anywhere(r"""
    (?:please )?(?:select|choose|pick)(?: an?| your)?, (?:bitte )?(?:aus)?wählen, choisi\w+,
    sélectionne\w+, selecc?ion[ae]\w*, elige, escolha, scegli, seleziona, kies, välj, wybierz,
    vyberte, выберите
""")
BASKET = _anywhere(r"""
    add to (?:my |shopping )?(?:cart|basket|bag|trolley), buy (?:it )?now, buy$,
    in den (?:warenkorb|einkaufswagen), jetzt kaufen, ajouter au panier, acheter, j'achète,
    (?:añadir|agregar) a(?:l| la) (?:carrito|carro|cesta|bolsa), comprar, compre,
    adicionar (?:ao|à) (?:carrinho|sacola|cesto), aggiungi al carrello, acquista, compra ora,
    in (?:de )?winkel(?:wagen|mand)\w*, aan winkelwagen,
    i (?:varu|kund|handle)(?:korg|vagn|kurv)\w*, (?:i|til) kurv\w*, köp, kjøp, ostoskoriin,
    ostukorvi, į krepšelį, pievienot grozam, do koszyka, kup teraz, do košíku, do košíka, koupit,
    kúpiť, [uv] košaric[ou], u korpu, [iî]n co[sș], kosárba, sepete ekle, в корзину, купить, купити,
    купи, до кошика, στο καλάθι, (?:إلى|الى) (?:السلة|العربة|عربة), הוספה לסל, הוסף לסל,
    カートに入れる, カートに追加, 加入购物车, 加入購物車, 立即購買, 장바구니 담기, 구매하기,
    thêm vào giỏ, mua ngay, ใส่ตะกร้า, ke keranjang, beli sekarang
""")
OUT_OF_STOCK = _anywhere(r"""
    out of stock, ^0 (?:\w+ )?in stock, in stock:? ?0$, sold out, ^sold$,
    (?:currently|temporarily|is) (?:unavailable|not available), ^unavailable, ^not available\.?$,
    no longer available, not in stock, (?:listing|auction) has ended, ausverkauft, vergriffen,
    nicht (?:mehr )?(?:verfügbar|lieferbar|vorrätig|auf lager), épuisée?, rupture de stock,
    en rupture, indisponible, plus disponible, agotado, sin (?:stock|existencias), fuera de stock,
    no (?:está )?disponible, esgotado, indisponível, (?:fora de|sem) estoque, esaurito,
    non (?:è )?(?:più )?disponibile, uitverkocht, niet (?:op voorraad|leverbaar|beschikbaar),
    slutsåld, slut i lager, ej i lager, udsolgt, utsolgt, ikke på lager, loppuunmyyty,
    ei varastossa, läbi müüdud, laost otsas, išparduota, niedostępny, brak w magazynie, brak towaru,
    wyprzedan[ye], vyprodáno, není skladem, nedostupn[éýo], vypredané, nie je (?:skladom|na sklade),
    ni na zalogi, razprodano, rasprodano, nema na (?:stanju|zalihi), stoc epuizat, indisponibil,
    elfogyott, nincs (?:készleten|raktáron), tükendi, stokta yok, нет в (?:наличии|продаже),
    распродано, немає в наявності, изчерпан\w*, εξαντλήθηκε, μη διαθέσιμο, غير متوفر, نفدت الكمية,
    ناموجود, אזל, (?:לא|אינו) במלאי, 在庫切れ, 売り切れ, 在庫なし, 品切れ, 完売, 缺货, 无货, 售罄,
    缺貨, 售完, 품절, hết hàng, สินค้าหมด, stok habis
""")
DISCONTINUED = _anywhere(r"""
    ^discontinued[.!]?$, (?:has been|is) discontinued(?! by), predaj (?:bol )?ukončený,
    prodej (?:byl )?ukončen, снят с производства, 販売終了
""")
PRE_ORDER = _anywhere(r"""
    pre-? ?order, vorbestell\w+, précommande\w*, preventa, pré-venda, preordin\w+, przedsprzedaż,
    předobjednávka, precomand[aă], предзаказ, 予約受付中, 预售, 預購
""")
BACK_ORDER = _anywhere(r"""
    back-? ?order(?:ed)?, lieferrückstand, sur commande, bajo pedido, sob encomenda, su ordinazione,
    nabestelling, na zamówienie, na objednávku, под заказ, お取り寄せ
""")
IN_STOCK = _anywhere(r"""
    in stock, ^available[.!]?$, available now, \d+ available, only \d+ left, last items, auf lager,
    vorrätig, lieferbar, (?:sofort )?verfügbar, en stock, ^disponible[.!]?$, hay existencias,
    em (?:estoque|stock), ^disponível[.!]?$, ^disponibile[.!]?$, disponibilità immediata,
    op voorraad, i lager, på lager, varastossa, laos, w magazynie, ^dostępny, skladem, skladom,
    na sklade, na zalogi, na stanju, [iî]n stoc, raktáron, készleten, stokta, в наличии,
    в наявності, в наличност, διαθέσιμο, متوفر, במלאי, 在庫あり, 有货, 现货, 現貨, còn hàng
""")
# Said where the variant that is shown has run out.
OTHER_VARIANTS = _anywhere(r"""
    available (?:with|in) (?:different|other) (?:options|variants),
    mit (?:anderen|verschiedenen) optionen, disponible avec d['’]autres options,
    disponible con otras opciones, disponibile con diverse opzioni,
    disponível com (?:outras|diferentes) opções, met (?:andere|verschillende) opties,
    dostępny z (?:innymi|różnymi) opcjami
""")
# A phrase about stock that is no statement of it: "Tell me when this is in stock".
CONDITION = _anywhere(r"""
    image[nm]?s?, immagine, bild, photos?, sizes?, waitlist, if, when, once, back in, notify, may,
    wenn, sobald, falls, wieder, si, lorsque, quand, cuando, quando, se, als, weer, если, когда,
    in.store, stores?, pickup, filiale\w*, markt, magasins?, tiendas?
""")

# Labels, which open their piece of text.
_NUMBER = r"(?: ?(?:number|num|no|nr|code|id|ref)\b\.?| ?#)"
SKU = _opening(rf"""
    (?:product |item |our |código |cod\. )?sku{_NUMBER}?, asin, style(?=: ?\S*\d),
    (?:\w+ )?item{_NUMBER},
    (?:product|article|art\.?|stock|catalog(?:ue)?|cat\.|web|style|ad|listing|order){_NUMBER},
    (?:product )?r[eé]f(?:[eé]rence|erencia|erência|erenz)?(?: produit| article)?{_NUMBER}?, ugs,
    (?:artikel|art\.?|bestell|produkt|vare|tuote)[- ]?(?:nummer|numero|nr\.?|code|kod),
    code (?:produit|article), (?:numéro|n°) (?:de l'|d')(?:objet|article)(?: \w+)?,
    c[oó]d(?:igo|\.)? (?:d[eo]l? )?(?:producto|produto|artículo), número de artículo(?: de \w+)?,
    cod(?:ice|\.)? (?:articolo|prodotto|art\.), numero oggetto(?: \w+)?, riferimento,
    \w+-artikelnummer, k[oó]d (?:produktu|produs|zboží|tovaru|towaru), cod produs, indeks,
    numer katalogowy, tootekood, tuotekoodi, prekės kodas, šifra(?: \w+)?, cikkszám, termékkód,
    (?:ürün|stok) kodu, артикул, арт\., код (?:товара|товару|продукта), κωδικός(?: προϊόντος)?,
    מק["״']+ט, קוד מוצר, رمز المنتج, کد (?:کالا|محصول), 商品(?:番号|コード|编号|編號), 品番, 货号,
    貨號, 상품 ?(?:코드|번호), mã (?:sản phẩm|sp), รหัสสินค้า, kode produk
""")
# Labels of the maker's code, or of any code: the SKU where the page has no other.
CODE = _opening(rf"""
    (?:item )?model{_NUMBER}?, (?:mfr\.? |manufacturer )?part{_NUMBER}, mpn, code, id, art\.,
    item(?=:), modell(?:nummer)?, modèle, modelo, modello, c[oó]d(?:igo|ice|\.)?, k[oó]d, код,
    модель, 型番, 型号, 型號
""")
GTIN = _opening(r"""
    (?:code |código |codice |k[oó]d )?(?:gtin|ean|upc|isbn)(?:[- ]?(?:8|1[0234])\b|[- ]?code)?,
    janコード, jan(?=[:：]), bar ?code, code[- ]barres?, código de barras, штрих-?код, barkod
""")
BRAND = _opening(r"""
    brand(?: name)?, manufacturer, vendor, marke, hersteller, marque, fabricant, marca, fabricante,
    produttore, merk, varumärke, mærke, merke, tuotemerkki, kaubamärk, tootja, gamintojas, marka,
    producent, značka, výrobce, výrobca, proizvajalec, proizvođač, producător, márka, gyártó, бренд,
    производитель, виробник, марка, κατασκευαστής, מותג, יצרן, الماركة, ブランド, メーカー, 品牌,
    브랜드, thương hiệu, merek
""")
AVAILABILITY = _opening(r"""
    availability, stock(?: status)?(?=:|$), verfügbarkeit, disponibilit[éà], disponibilidade?,
    beschikbaarheid, dostępność, dostupnos[tť], razpoložljivost, наличие, наявність
""")
