"""Words that sites commonly use. They order the experiments, and never remove a value."""

from __future__ import annotations

import re


def any_of(words: str) -> re.Pattern[str]:
    return re.compile(words, re.IGNORECASE)


ARROWS = "<>«»‹›←→⟨⟩⟪⟫❮❯◀▶◄►⇐⇒⇨▸|.…[]() "
FORWARD_ARROW = any_of(r"[>»›→⟩⟫❯▶►⇒⇨▸]{1,2}")
NEXT = any_of(
    r"(?:go to |page )?(?:the )?(?:next|older|forward)(?: \d+)?"
    r"(?: (?:page|posts?|entries|articles|results|items|products))?"
    r"|weiter|vor|(?:zur )?nächste[nr]?(?: seite)?|ältere(?: \w+)?|(?:page )?suivante?s?"
    r"|(?:página )?(?:siguiente|seguinte)|próxim[ao](?: página)?|(?:pagina )?successiv[aoi]"
    r"|avanti|volgende(?: pagina)?|nästa(?: sida)?|næste|neste|seuraava|następn[ay](?: strona)?"
    r"|další|sonraki|következő|далее|впер[её]д|следующая(?: страница)?|次へ|次のページ|次"
    r"|下一[页頁]|다음|التالي"
)
PREVIOUS = any_of(r"(?:prev(?:ious)?|earlier|newer)(?: (?:page|posts?|entries|articles))?")
MORE = any_of(
    r"(?:\+ ?)?(?:(?:load|show|see|view) )?(?:\d+ )?more\b.*|mehr\b.*|weitere\b.*|meer\b.*"
    r"|(?:voir|afficher|charger) plus.*|plus|(?:ver|cargar|mostrar|carregar) m[áa]i?s.*|más"
    r"|(?:mostra|carica) (?:altr[io]|di più).*|(?:toon|laad) meer.*|visa fler.*|pokaż więcej"
    r"|daha fazla.*|vis (?:flere|mere?)|zobrazit (?:více|další)"
    r"|показать (?:ещ[её]|больше)|もっと見る|(?:加载|查看)?更多\W*"
)
PAGE_NUMBER = any_of(
    r"(?:go to )?(?:page|seite|p[áa]gina|sida|side|strona|страница|p\.|第)?"
    r" ?(\d{1,6})(?: ?[页頁]|ページ)?"
)

EVERYTHING = any_of(
    r"(?:(?:show|view|see|shop|browse|list) )?(?:all|any|anytime|every(?:thing)?)"
    r"(?: (?!in |terrain|season|weather|day|purpose|star)[\w ]+)?"
    r"|(?:voir |ver |toon |vedi )?"
    r"(?:alle[s]?|tou(?:s|t|tes)|t[ou]d[oa]s?|tutt[ieo]|alla|wszystk\w+|все)(?: [\w ]+)?"
    r"|すべて|全部"
    r"|(?:please )?(?:choose|select)\b.*|-{2,}.*"
)
BUTTON = any_of(
    r"(?:browse|view|shop|explore|discover|open|read)"
    r"(?: (?:now|more|range|category|products?|details))?\W*"
)
UNDOES = any_of(
    r"(?:clear|reset|remove|exclude|hide|cancel|close|apply|back|zurücksetzen|entfernen|effacer"
    r"|réinitialiser|exclure|borrar|quitar|excluir|limpar)\b.*|.*\b(?:ausschlie(?:ß|ss)en|entfernen)"
    r"|(?:(?:show|see|view) )?(?:less|fewer)\b(?! than).*|(?:\w+ )?(?:menos|moins|meno|weniger)"
    r"|weniger anzeigen|(?:add to )?compare|vergleichen|compar[ae]r|go|ok|done|submit"
    r"|\([-–x]\) .*|[×✕✖✗⊗].*|.*[×✕✖✗⊗]"
)
SORTING = any_of(
    r"(?:sort(?:ed|ing)?|order(?:ed)? by|sortier\w*|trier|tri par|ordenar|ordina\w*|sorte[er]+[an]?"
    r"|sortuj|sortowanie|s[ıi]rala\w*|řadit|rendezés|сортиров\w*|並び替え|排序)\b.*|ordering"
    r"|.*(?:low\W+(?:to )?high|high\W+(?:to )?low|ascending|descending|(?:newest|oldest) first)\W*"
    r"|relevance|best match|.*\b(?:a ?(?:-|to) ?z|z ?(?:-|to) ?a)\)?"
)
VIEW = any_of(r"(?:grid|list|table|gallery|tiles?|compact)(?: view)?")
# Each may be a value too, but a list of them is one of orders.
ORDER = any_of(
    r"(?:low|high)est|\b(?:asc|desc)(?:end\w+)?\b|steigend|croissant|cre[sc]+[ei]+nte|m[ae][nyi]or|artan|azalan|lopend"
    r"|rosnąco|malejąco|cheap|newest|oldest|latest|popular|relevan|pertinen|best.?sell|featured"
    r"|recommended|default|alfab|alphab|^(?:name|price|date|position|rating)$"
)
SORT_FIELD = any_of(r"(?:.*[\W_])?(?:sort|order_?by|ordering|tri$|orden|siralama).*|order")
BOUND = any_of(r"m[ií]n\w*\.?|m[aá]x\w*\.?|from|to|von|bis|(?:no|any) m(?:in|ax)\w*")
RADIUS = any_of(r"(?:within )?\+? ?\d+ ?(?:km|mi|miles?)(?: [^\W\d]+)?")
DESTINATION_FIELD = any_of(r"ship|deliver|locale|currenc")
UNIT = any_of(
    r"[cmk]?m|in|inch(?:es)?|ft|feet|[mk]?g|grams?|oz|lbs?|[cm]?l|[kmgt]b|[kmg]?hz|k?w|v|mah"
    r"|packs?|pcs|pieces|years?|months?|days?|hours?"
)
LOCALE = any_of(
    r"(?:ar|bg|cs|da|de|el|en|es|et|fi|fr|he|hr|hu|it|ja|ko|lt|lv|nb|nl|no|pl|pt|ro|ru|sk|sl|sv|tr"
    r"|uk|zh)(?:[-_][a-z]{2,4})?"
)
LOCALE_PARAMETER = any_of(
    r"_*(?:set_?|use|id_)?(?:lang(?:uage)?|lng|locale|hl|currency|store)(?:_id)?"
)
NEGATING_PARAMETER = any_of(
    r"(?:^|[_.\[-])(?:not|ne|neq|excl|exclude[ds]?|without)(?:$|[_.\[\]-])|!$"
)

PROMOTION = any_of(
    r"recommend|recently|recent (?:posts|articles|entries)|related|also (?:like|bought|viewed)"
    r"|you (?:may|might)|best ?-?sell|top (?:sell|rated|pick)|popular|trending|featured|sponsored"
    r"|random|up-?sell|cross-?sell|promo|picks|empf[eo]hl|zuletzt|beliebt|recommand|récemment"
    r"|meilleures ventes|recomend|recientemente|más vendidos|consigliat|aanbevolen|おすすめ"
)
SPONSORED = any_of(
    r"(?:\.[\w-]*)?sponsor\S*(?: \w+)?|ad|advert(?:isement)?|promoted|anzeige|gesponsert"
    r"|patrocinad[oa]|gesponsord|реклама|スポンサー|广告"
)
NO_RESULTS = re.compile(
    r"^(?:Sorry, n|There are n|N)o (?:matching )?(?:results|products|items|matches)"
    r"(?: (?:were )?(?:found|match|to list|available)|[.!]|$)|^0 (?:results|products|items)$",
    re.MULTILINE,
)

SEARCH = any_of(r"(?:advanced )?search")
# Pages that list no items.
ELSEWHERE = any_of(
    r"(?:log|sign) ?-?(?:in|on|up)\b.*|register|(?:my |your |create an? )account|about(?: us)?"
    r"|contact(?: us)?|privacy(?: \w+)?|terms(?: .*)?|cookies? (?:policy|settings)|faq|imprint"
    r"|impressum|datenschutz|agb|kontakt|careers|change password|(?:atom|rss)(?: feed)?|feed"
    r"|print(?:able version)?|edit(?: this page)?|random(?: \w+)?"
    rf"|recent changes|forgot.*password\??|{SEARCH.pattern}|documentation|help"
    r"|https?://.*|(?:atom|rss) feed .*"
)
NOT_A_PAGE = any_of(
    r"\.(?:jpe?g|png|gif|webp|svg|ico|pdf|zip|gz|csv|tsv|json|xml|rss|atom|txt|xlsx?|docx?|mp[34]"
    r"|rst|md|bib|ics)$|/(?:feed|rss|atom|login|signin|register)/?$"
    r"|/(?:remove|clear|unset)[-_]?(?:tag|filter|facet)s?(?:/|$)"
)
TOOL_PARAMETER = any_of(
    r"(?:action|do|mode)=(?:edit|history|info|diff|print|raw|login|new|add|reply|revisions|export\w*)"
    r"|(?:oldid|diff|rev|revision|replytocom|printable|share)=.*"
    r"|[_@]?(?:format|output|export|feed)=(?:json|[ct]sv|xml|rss2?|atom|pdf|xlsx?|api)"
)

CONTENTS = any_of(r"a ?[-–] ?z|index|site ?map")  # indexes of no one attribute
INDEX = any_of(
    r"(?:(?:view|see|show|browse|shop) )?(?:(?:all|our|list of|product) )?"
    r"(?:by \w+|(?:tag|topic|brand|author|manufacturer|designer|genre"
    r"|label|subject|publisher|collection|keyword|organi[sz]ation|group|year|department|vendor"
    r"|archive|theme|type|artist|series|categor(?:y|ie)|kategorie|marke|marque|étiquette)[sn]?)"
    r"(?: (?:index|cloud|list|overview|a-z))?"
    f"|{CONTENTS.pattern}"
)
BYLINE = any_of(r"(?:posted|filed|published|written)\b.*")
FILTER_BY = any_of(r"(?:filter|shop|refine|narrow|browse) by:?")
CATEGORIES = any_of(r"[ck]at[eé]g[oó]r|категор|カテゴリ|分类|departments?$")
# What a button says that opens, sends or closes a panel of filters.
PANEL_BUTTON = any_of(r"(?:\w+ )?f[iİı]lt(?:er|r)\w*(?: \w+)?|.*\b(?:r[eé]sult|ergebnis)\w*.*")
# Texts that stand between a title and its list.
NO_TITLE = any_of(
    rf"(?!(?:more|weitere) (?:filter|option|categor|kategor))(?:{MORE.pattern})"
    r"|(?:see|show|view) (?:all|less|fewer)\b.*|(?:clear|reset) .+|(?:find an?|search(?! by)) .+"
    r"|clear|reset|apply|\d+ selected|zurücksetzen|réinitialiser|effacer|temizle"
    r"|(?:\w+ )?\d+ ?[-–] ?\d+ (?:\S+ \d.*|of|von|sur|de|из|/)|すべて.*|.*\{\{.*"
)
# Titles that introduce a menu or all the filters, and so name no attribute.
NO_NAME = any_of(
    r"(?:\w+ )?(?:menu|navigation|nav|sidebar|breadcrumbs?|links)|main|primary|footer|header|go"
    r"|(?:browse|shop|show|view|explore|refine|narrow|limit|toggle|skip|you are)\b(?!.* by \w).*"
    r"|filters?(?: results| options| products)?(?: by)?|facets?|by|in|on|at|and|of|from|under|with"
    rf"|{BYLINE.pattern}|home|more|apply|close|products|all .*|\d+ .*|shopping options|search"
    r"|(?:next|prev(?:ious)?|older|newer)(?: \w+)?|site ?map|calendar"
    r"|ok|all|any|none|select|choose|clear(?: all)?|reset"
)
