"""The few properties and classes that are known without the dump, since a piece of it seldom holds them."""

from indexer.records import ORGANISATION, PERSON, PLACE

INSTANCE_OF, SUBCLASS_OF, WEBSITE = "P31", "P279", "P856"
# Properties about Wikimedia's own pages: categories, galleries, templates, portals and projects.
HOUSEKEEPING = frozenset(
    f"P{number}"
    for number in (373, 910, 935, 1151, 1343, 1424, 1464, 1465, 1472, 1612, 1740, 1791, 1792, 5008, 6104, 7867)
)

PROPERTY_NAMES = {
    "P6": "head of government",
    "P17": "country",
    "P19": "place of birth",
    "P20": "place of death",
    "P21": "sex or gender",
    "P22": "father",
    "P25": "mother",
    "P26": "spouse",
    "P27": "country of citizenship",
    "P30": "continent",
    "P31": "instance of",
    "P35": "head of state",
    "P36": "capital",
    "P37": "official language",
    "P38": "currency",
    "P39": "position held",
    "P40": "child",
    "P47": "shares border with",
    "P50": "author",
    "P54": "member of sports team",
    "P57": "director",
    "P69": "educated at",
    "P101": "field of work",
    "P102": "member of political party",
    "P106": "occupation",
    "P108": "employer",
    "P112": "founded by",
    "P118": "league",
    "P127": "owned by",
    "P131": "located in",
    "P136": "genre",
    "P138": "named after",
    "P150": "contains",
    "P159": "headquarters location",
    "P161": "cast member",
    "P166": "award received",
    "P169": "chief executive officer",
    "P175": "performer",
    "P276": "location",
    "P279": "subclass of",
    "P355": "subsidiary",
    "P361": "part of",
    "P452": "industry",
    "P463": "member of",
    "P495": "country of origin",
    "P527": "has part",
    "P569": "date of birth",
    "P570": "date of death",
    "P571": "inception",
    "P576": "dissolved",
    "P577": "publication date",
    "P641": "sport",
    "P749": "parent organization",
    "P800": "notable work",
    "P856": "official website",
    "P1082": "population",
    "P1376": "capital of",
    "P1448": "official name",
    "P1477": "birth name",
    "P1813": "short name",
}

# In order of precedence: Wikidata files countries and towns under organisations too.
TYPE_CLASSES = {
    PERSON: {5: "human"},
    PLACE: {
        515: "city",
        532: "village",
        3957: "town",
        5119: "capital city",
        6256: "country",
        15284: "municipality",
        35657: "U.S. state",
        56061: "administrative territorial entity",
        107390: "federated state",
        262166: "municipality of Germany",
        484170: "commune of France",
        486972: "human settlement",
        747074: "comune of Italy",
        1093829: "city in the United States",
        1549591: "big city",
        2074737: "municipality of Spain",
        3024240: "historical country",
        3624078: "sovereign state",
    },
    ORGANISATION: {
        3914: "school",
        3918: "university",
        7278: "political party",
        43229: "organization",
        46970: "airline",
        163740: "nonprofit organization",
        215380: "musical group",
        245065: "intergovernmental organization",
        327333: "government agency",
        476028: "association football club",
        484652: "international organization",
        783794: "company",
        891723: "public company",
        4830453: "business",
        6881511: "enterprise",
        12973014: "sports team",
    },
}
CLASS_NAMES = {number: name for classes in TYPE_CLASSES.values() for number, name in classes.items()}

# Disambiguation pages (two classes), categories (two), templates, lists, project pages, portals, modules, news.
INTERNAL_CLASSES = frozenset(
    (4167410, 22808320, 4167836, 15647814, 11266439, 13406463, 14204246, 4663903, 15184295, 17633526)
)
