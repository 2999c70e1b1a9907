"""Ordinary words of web sites, which stand beside names and are no part of them."""

from __future__ import annotations

from typing import Final


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


HONORIFICS: Final = _words("""
    prof professor professeur profesor dr doctor mr mrs ms miss mx sir dame rev assoc asst ing
    dipl habil univ apl priv doz pd dott dra herr frau mme emer
""")
DEGREES: Final = _words("""
    phd dphil msc bsc mba mph mphil meng beng dsc scd edd md jd llm esq frs freng facm fieee obe cbe
""")
PARTICLES: Final = _words("""
    van von der den de del della di da das do dos du la le ter ten te zu al el bin ibn y
""")
FUNCTION_WORDS: Final = _words("""
    a an the of and or for in on at to by with from about is are was my our your his her their this
    that it its not what how who why we you
""")
ARTICLES: Final = _words("""
    the a an le la les l un une der die das ein eine el los las una il lo gli i o os as um uma de
    het een den det en ett
""")

# A link that says only these, and one of HOME_WORDS, leads to the own site of what it stands by.
HOME_WORDS: Final = _words("""
    homepage website webpage web www personal official site url webseite internetseite
    personliche offizielle officiel personnelle personnel perso sitio oficial sito ufficiale
    personale
""")
HOME_FILLERS: Final = HOME_WORDS | _words("""
    home page pages my his her their the a s of to for visit view go see link here click external
    welcome back return main academic professional individual movie film
    seite pagina
""")
# With HOME_FILLERS, the words of a link that says no more than "go on".
ONWARD: Final = _words("""
    profile bio biography more info information details read learn full book now watch
""")
ROLES: Final = HONORIFICS | DEGREES | _words("""
    assistant associate adjunct emeritus emerita visiting senior junior distinguished lecturer
    reader instructor researcher scientist fellow postdoc postdoctoral doctoral student candidate
    graduate undergraduate chair director dean head faculty staff member engineer manager
    investigator principal profile bio biography photo picture portrait headshot image contact
""")  # fmt: skip
# A title with one of these belongs to a page about somebody's work or doings, not to their own.
SIDE_PAGES: Final = _words("""
    publications publication papers bibliography cv vitae vita resume teaching courses course talks
    talk seminar colloquium lecture news posts post tagged tag author archive archives blog
    obituary interview award awards students software projects bookmarks links hotlist photos
    gallery schedule calendar thesis dissertation defense lab laboratory group review reviews cast
    crew credits showtimes tickets quotes trivia advisor adviser supervisor advised host
    meet meets congratulations congrats spotlight welcomes welcoming remembering memoriam farewell
""")
# A review is the only page that most sites have for a film. These are about a part of it.
TITLE_SIDE_PAGES: Final = _words("""
    news posts tagged tag interview award awards photos gallery cast crew credits showtimes tickets
    quotes trivia soundtrack comments comment
""")
INSTITUTIONS: Final = _words("""
    university universitat universite college school institute department dept center centre campus
""")
NOT_PEOPLE: Final = ROLES | HOME_FILLERS | SIDE_PAGES | FUNCTION_WORDS | INSTITUTIONS | _words("""
    academy society foundation association corporation inc ltd gmbh company office hall building
    room library laboratories labs research interests science sciences computer computing
    engineering mathematics technology information systems system programming languages language
    data mining learning machine artificial intelligence theory analysis design networks network
    security graphics vision robotics algorithms database databases distributed parallel
    annual report reports technical project program programs programme people directory alumni
    members team events event admissions education studies resources overview introduction index
    search help read more info details full list all next previous top skip content menu login
    privacy policy terms use us email mail phone fax address hours google scholar github twitter
    linkedin facebook orcid dblp curriculum conference workshop journal symposium international
    national spring fall summer autumn winter monday tuesday wednesday thursday friday saturday
    sunday january february september october november december
    speaker current former recent selected general activities area areas
""")  # fmt: skip
# What sites put around a title.
AROUND_TITLES: Final = _words("""
    official site website homepage home page movie film the trailer trailers teaser poster posters
    cover image still thumbnail artwork dvd bluray blu ray hd uhd 4k 3d imax 35mm 70mm watch view
    see online now more details info about read visit welcome to of for from directors cut special
    extended edition remastered restored review reviews cast credits showtimes tickets photos
""")
# With AROUND_TITLES and genres, what stands before "Review:" and is no title.
KINDS_OF_REVIEW: Final = AROUND_TITLES | _words("""
    a my our quick mini short capsule guest classic retro cult vintage early late festival indie
""")
# The labels of menus and genres. Nearly every one is also the title of some film or book.
MENU_LABELS: Final = _words("""
    home about contact contactus aboutus search news help next previous prev back more top index
    login logout signin register people press events blog shop store faq links menu privacy terms
    jobs careers support archive all new popular comingsoon nowplaying nowshowing movies films
    trailer trailers tickets gallery reviews map browse first last action adventure animation
    biography comedy crime documentary drama family fantasy history horror music musical mystery
    romance scifi sciencefiction filmnoir short shorts sport thriller war western kids classics
""")
