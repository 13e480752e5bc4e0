<?xml version="1.0" encoding="utf-8"?>
<knowledge_base>
<entity wiki_title="Cambridge" type="GPE" id="E0000001" name="Cambridge">
<facts class="Infobox UK place">
<fact name="country"><link entity_id="E0000008">United Kingdom</link></fact>
<fact name="county">Cambridgeshire</fact>
<fact name="river">River Cam</fact>
</facts>
<wiki_text><![CDATA[Cambridge

Cambridge is a university city in the east of England, on the River Cam, about fifty miles north of
London. It is the county town of Cambridgeshire and the home of the University of Cambridge.
Visitors come to see King's College Chapel and to go punting past the colleges. The flat fens
stretch north of the city towards Ely.
]]></wiki_text>
</entity>
<entity wiki_title="Cambridge,_Massachusetts" type="GPE" id="E0000002" name="Cambridge, Massachusetts">
<facts class="Infobox settlement">
<fact name="country"><link entity_id="E0000009">United States</link></fact>
<fact name="state"><link entity_id="E0000006">Massachusetts</link></fact>
<fact name="county">Middlesex</fact>
</facts>
<wiki_text><![CDATA[Cambridge, Massachusetts

Cambridge is a city in Massachusetts, in the United States, across the Charles River from Boston.
Harvard University and the Massachusetts Institute of Technology (MIT) are both in the city. Kendall
Square is a centre of biotechnology firms, and the Red Line subway joins it to Harvard Square and
downtown Boston.
]]></wiki_text>
</entity>
<entity wiki_title="University_of_Cambridge" type="ORG" id="E0000003" name="University of Cambridge">
<facts class="Infobox university">
<fact name="established">1209</fact>
<fact name="city"><link entity_id="E0000001">Cambridge</link></fact>
<fact name="country"><link entity_id="E0000008">United Kingdom</link></fact>
</facts>
<wiki_text><![CDATA[University of Cambridge

The University of Cambridge is a collegiate research university in England, founded in 1209. Its
students and professors belong to 31 colleges, among them Trinity and King's. Isaac Newton and
Charles Darwin studied there.
]]></wiki_text>
</entity>
<entity wiki_title="Harvard_University" type="ORG" id="E0000004" name="Harvard University">
<facts class="Infobox university">
<fact name="established">1636</fact>
<fact name="city"><link entity_id="E0000002">Cambridge, Massachusetts</link></fact>
<fact name="country"><link entity_id="E0000009">United States</link></fact>
</facts>
<wiki_text><![CDATA[Harvard University

Harvard University is a private research university in Cambridge, Massachusetts. Founded in 1636, it
is the oldest university in the United States. Its medical school and business school are in Boston,
and its graduates include eight American presidents.
]]></wiki_text>
</entity>
<entity wiki_title="Boston" type="GPE" id="E0000005" name="Boston">
<facts class="Infobox settlement">
<fact name="country"><link entity_id="E0000009">United States</link></fact>
<fact name="state"><link entity_id="E0000006">Massachusetts</link></fact>
<fact name="founded">1630</fact>
</facts>
<wiki_text><![CDATA[Boston

Boston is the capital and largest city of Massachusetts. It stands on a harbor at the mouth of the
Charles River. The city is known for its hospitals, universities and biotechnology firms, for its
marathon, and for the oldest subway in the United States.
]]></wiki_text>
</entity>
<entity wiki_title="Massachusetts" type="GPE" id="E0000006" name="Massachusetts">
<facts class="Infobox U.S. state">
<fact name="capital"><link entity_id="E0000005">Boston</link></fact>
<fact name="country"><link entity_id="E0000009">United States</link></fact>
<fact name="abbreviation">MA</fact>
</facts>
<wiki_text><![CDATA[Massachusetts

Massachusetts is a state in the New England region of the United States. Its capital is Boston, and
its other cities include Worcester, Springfield and Cambridge. Cape Cod reaches into the Atlantic in
the south-east.
]]></wiki_text>
</entity>
<entity wiki_title="London" type="GPE" id="E0000007" name="London">
<facts class="Infobox settlement">
<fact name="country"><link entity_id="E0000008">United Kingdom</link></fact>
<fact name="river">Thames</fact>
</facts>
<wiki_text><![CDATA[London

London is the capital and largest city of England and of the United Kingdom. It stands on the River
Thames. Parliament sits at Westminster, and trains leave King's Cross for Cambridge and the north.
Its concert venues include Wembley Stadium and the Royal Albert Hall.
]]></wiki_text>
</entity>
<entity wiki_title="United_Kingdom" type="GPE" id="E0000008" name="United Kingdom">
<facts class="Infobox country">
<fact name="capital"><link entity_id="E0000007">London</link></fact>
<fact name="currency">Pound sterling</fact>
<fact name="common_name">Britain</fact>
</facts>
<wiki_text><![CDATA[United Kingdom

The United Kingdom is a country in north-western Europe, made up of England, Scotland, Wales and
Northern Ireland. It is a constitutional monarchy whose parliament and government are in London.
]]></wiki_text>
</entity>
<entity wiki_title="United_States" type="GPE" id="E0000009" name="United States">
<facts class="Infobox country">
<fact name="capital"><link entity_id="E0000016">Washington, D.C.</link></fact>
<fact name="currency">United States dollar</fact>
<fact name="conventional_long_name">United States of America</fact>
</facts>
<wiki_text><![CDATA[United States

The United States of America is a federal republic of fifty states, mostly in North America. It
declared its independence from Britain in 1776. Its president and Congress are in Washington, D.C.
]]></wiki_text>
</entity>
<entity wiki_title="Mercury_(planet)" type="UKN" id="E0000010" name="Mercury (planet)">
<facts class="Infobox planet">
<fact name="orbital_period">88 days</fact>
<fact name="satellites">none</fact>
</facts>
<wiki_text><![CDATA[Mercury (planet)

Mercury is the smallest planet in the Solar System and the closest to the Sun, which it orbits every
88 days. Its rocky surface is covered in craters, and it has almost no atmosphere. The NASA
spacecraft MESSENGER entered orbit in 2011 and found signs of water ice at the poles.
]]></wiki_text>
</entity>
<entity wiki_title="Mercury_(element)" type="UKN" id="E0000011" name="Mercury (element)">
<facts class="Infobox element">
<fact name="symbol">Hg</fact>
<fact name="atomic_number">80</fact>
</facts>
<wiki_text><![CDATA[Mercury (element)

Mercury is a chemical element, a silvery metal that is liquid at room temperature. It was long used
in thermometers and in gold mining. It is toxic: pollution from mines and burning coal builds up in
rivers and fish, and poisoning damages the nervous system.
]]></wiki_text>
</entity>
<entity wiki_title="Freddie_Mercury" type="PER" id="E0000012" name="Freddie Mercury">
<facts class="Infobox musical artist">
<fact name="birth_name">Farrokh Bulsara</fact>
<fact name="born">1946, Zanzibar</fact>
<fact name="occupation">Singer, songwriter</fact>
<fact name="associated_acts"><link entity_id="E0000013">Queen</link></fact>
</facts>
<wiki_text><![CDATA[Freddie Mercury

Freddie Mercury (1946-1991) was a British singer and songwriter, the lead vocalist of the rock band
Queen. Mercury wrote the songs Bohemian Rhapsody and We Are the Champions, and played piano on
stage. His voice and his hold on the crowd made the Live Aid concert at Wembley Stadium famous.
]]></wiki_text>
</entity>
<entity wiki_title="Queen_(band)" type="ORG" id="E0000013" name="Queen (band)">
<facts class="Infobox musical artist">
<fact name="origin"><link entity_id="E0000007">London</link></fact>
<fact name="genre">Rock</fact>
<fact name="members"><link entity_id="E0000012">Freddie Mercury</link>, Brian May, Roger Taylor, John Deacon</fact>
</facts>
<wiki_text><![CDATA[Queen (band)

Queen are a British rock band formed in London in 1970 by the singer Freddie Mercury, the guitarist
Brian May and the drummer Roger Taylor. Their albums include A Night at the Opera. The band played
Live Aid at Wembley Stadium in 1985.
]]></wiki_text>
</entity>
<entity wiki_title="NASA" type="ORG" id="E0000014" name="NASA">
<facts class="Infobox government agency">
<fact name="full_name">National Aeronautics and Space Administration</fact>
<fact name="formed">1958</fact>
<fact name="headquarters"><link entity_id="E0000016">Washington, D.C.</link></fact>
</facts>
<wiki_text><![CDATA[NASA

NASA, the National Aeronautics and Space Administration, is the space agency of the United States.
It landed astronauts on the Moon, and its spacecraft have visited every planet that orbits the Sun.
]]></wiki_text>
</entity>
<entity wiki_title="George_Washington" type="PER" id="E0000015" name="George Washington">
<facts class="Infobox officeholder">
<fact name="born">1732, Virginia</fact>
<fact name="office">President of the <link entity_id="E0000009">United States</link></fact>
<fact name="spouse">Martha Washington</fact>
</facts>
<wiki_text><![CDATA[George Washington

George Washington (1732-1799) was the first president of the United States. As general of the
Continental Army, Washington led his soldiers across the icy Delaware River to attack Trenton in
1776, and won the war against the British at Yorktown. He retired to Mount Vernon.
]]></wiki_text>
</entity>
<entity wiki_title="Washington,_D.C." type="GPE" id="E0000016" name="Washington, D.C.">
<facts class="Infobox settlement">
<fact name="country"><link entity_id="E0000009">United States</link></fact>
<fact name="official_name">District of Columbia</fact>
<fact name="river">Potomac</fact>
</facts>
<wiki_text><![CDATA[Washington, D.C.

Washington, D.C. is the capital of the United States, on the Potomac River. Congress meets in the
Capitol and the president lives in the White House. The city holds the Supreme Court, federal
agencies, embassies and the Smithsonian museums.
]]></wiki_text>
</entity>
<entity wiki_title="Washington_(state)" type="GPE" id="E0000017" name="Washington (state)">
<facts class="Infobox U.S. state">
<fact name="capital">Olympia</fact>
<fact name="largest_city"><link entity_id="E0000018">Seattle</link></fact>
<fact name="country"><link entity_id="E0000009">United States</link></fact>
<fact name="abbreviation">WA</fact>
</facts>
<wiki_text><![CDATA[Washington (state)

Washington is a state in the Pacific Northwest of the United States. Its capital is Olympia and its
largest city is Seattle. The Cascade mountains divide the rainy coast from the dry east, where
orchards in the Yakima Valley grow most of the country's apples and sweet cherries.
]]></wiki_text>
</entity>
<entity wiki_title="Seattle" type="GPE" id="E0000018" name="Seattle">
<facts class="Infobox settlement">
<fact name="country"><link entity_id="E0000009">United States</link></fact>
<fact name="state"><link entity_id="E0000017">Washington</link></fact>
<fact name="county">King</fact>
</facts>
<wiki_text><![CDATA[Seattle

Seattle is a port on Puget Sound and the largest city in the state of Washington. The Space Needle
is its landmark. Amazon has its headquarters in the city, and the port ships grain and fruit across
the Pacific.
]]></wiki_text>
</entity>
<entity wiki_title="Amazon_(company)" type="ORG" id="E0000019" name="Amazon (company)">
<facts class="Infobox company">
<fact name="founder">Jeff Bezos</fact>
<fact name="founded">1994</fact>
<fact name="headquarters"><link entity_id="E0000018">Seattle</link></fact>
<fact name="industry">Online retail, cloud computing</fact>
</facts>
<wiki_text><![CDATA[Amazon (company)

Amazon is an American technology company with its headquarters in Seattle. Jeff Bezos founded it in
1994 as an online bookshop. It is now a general retailer with warehouses in many countries, and
earns much of its profit from cloud computing. Its shares trade on the Nasdaq.
]]></wiki_text>
</entity>
<entity wiki_title="Amazon_River" type="UKN" id="E0000020" name="Amazon River">
<facts class="Infobox river">
<fact name="countries">Peru, Colombia, <link entity_id="E0000021">Brazil</link></fact>
<fact name="mouth">Atlantic Ocean</fact>
</facts>
<wiki_text><![CDATA[Amazon River

The Amazon is a river in South America that carries more water than any other. It rises in the Andes
of Peru and flows through the rainforest of Brazil, past Manaus, to the Atlantic. Its tributaries
hold thousands of species of fish, and its villages are reached by boat.
]]></wiki_text>
</entity>
<entity wiki_title="Brazil" type="GPE" id="E0000021" name="Brazil">
<facts class="Infobox country">
<fact name="capital">Brasília</fact>
<fact name="language">Portuguese</fact>
<fact name="currency">Real</fact>
</facts>
<wiki_text><![CDATA[Brazil

Brazil is the largest country in South America. Its capital is Brasília and its largest city is São
Paulo. Most of the Amazon rainforest lies in Brazil, which exports soy, coffee, iron ore and gold.
]]></wiki_text>
</entity>
<entity wiki_title="Paris" type="GPE" id="E0000022" name="Paris">
<facts class="Infobox French commune">
<fact name="country"><link entity_id="E0000025">France</link></fact>
<fact name="river">Seine</fact>
</facts>
<wiki_text><![CDATA[Paris

Paris is the capital and largest city of France, on the River Seine. It is the home of the Louvre,
the Eiffel Tower and the Sorbonne, where scientists such as Marie Curie taught and kept their
laboratories.
]]></wiki_text>
</entity>
<entity wiki_title="Paris,_Texas" type="GPE" id="E0000023" name="Paris, Texas">
<facts class="Infobox settlement">
<fact name="country"><link entity_id="E0000009">United States</link></fact>
<fact name="state"><link entity_id="E0000024">Texas</link></fact>
<fact name="county">Lamar</fact>
</facts>
<wiki_text><![CDATA[Paris, Texas

Paris is a small city in north-east Texas and the seat of Lamar County, about a hundred miles from
Dallas. Cattle ranches surround the town, which holds a rodeo each summer. Its model of the Eiffel
Tower wears a red cowboy hat.
]]></wiki_text>
</entity>
<entity wiki_title="Texas" type="GPE" id="E0000024" name="Texas">
<facts class="Infobox U.S. state">
<fact name="capital">Austin</fact>
<fact name="country"><link entity_id="E0000009">United States</link></fact>
<fact name="abbreviation">TX</fact>
</facts>
<wiki_text><![CDATA[Texas

Texas is a state in the south of the United States. Its capital is Austin, and its largest cities
include Houston, San Antonio and Dallas. It is known for oil, cattle ranches and rodeos.
]]></wiki_text>
</entity>
<entity wiki_title="France" type="GPE" id="E0000025" name="France">
<facts class="Infobox country">
<fact name="capital"><link entity_id="E0000022">Paris</link></fact>
<fact name="language">French</fact>
<fact name="currency">Euro</fact>
</facts>
<wiki_text><![CDATA[France

France is a republic in western Europe and a founding member of the European Union. Its capital is
Paris, and its other large cities include Marseille and Lyon.
]]></wiki_text>
</entity>
<entity wiki_title="Marie_Curie" type="PER" id="E0000026" name="Marie Curie">
<facts class="Infobox scientist">
<fact name="birth_name">Maria Skłodowska</fact>
<fact name="born">1867, Warsaw</fact>
<fact name="fields">Physics, chemistry</fact>
<fact name="spouse">Pierre Curie</fact>
</facts>
<wiki_text><![CDATA[Marie Curie

Marie Curie (1867-1934) was a Polish and French physicist and chemist who studied radioactivity. In
her laboratory in Paris, Curie and her husband Pierre discovered polonium and radium. She won the
Nobel Prize twice and was the first woman to teach at the Sorbonne.
]]></wiki_text>
</entity>
<entity wiki_title="Charles_Darwin" type="PER" id="E0000027" name="Charles Darwin">
<facts class="Infobox scientist">
<fact name="born">1809, Shrewsbury</fact>
<fact name="fields">Natural history</fact>
<fact name="alma_mater"><link entity_id="E0000003">University of Cambridge</link></fact>
</facts>
<wiki_text><![CDATA[Charles Darwin

Charles Darwin (1809-1882) was an English naturalist. Darwin collected fossils, beetles and finches
on the voyage of the Beagle, which took him to the Galápagos Islands. His book On the Origin of
Species set out the theory of evolution by natural selection.
]]></wiki_text>
</entity>
<entity wiki_title="Darwin,_Northern_Territory" type="GPE" id="E0000028" name="Darwin, Northern Territory">
<facts class="Infobox Australian place">
<fact name="country">Australia</fact>
<fact name="territory">Northern Territory</fact>
</facts>
<wiki_text><![CDATA[Darwin, Northern Territory

Darwin is the capital of the Northern Territory of Australia, a tropical port on the Timor Sea.
Monsoon storms arrive in the wet season, and Cyclone Tracy destroyed most of the city in 1974.
Saltwater crocodiles live in its harbour.
]]></wiki_text>
</entity>
<entity wiki_title="Henry_Ford" type="PER" id="E0000029" name="Henry Ford">
<facts class="Infobox person">
<fact name="born">1863, Michigan</fact>
<fact name="occupation">Industrialist</fact>
<fact name="known_for"><link entity_id="E0000030">Ford Motor Company</link></fact>
</facts>
<wiki_text><![CDATA[Henry Ford

Henry Ford (1863-1947) was an American industrialist. Born on a farm in Michigan, he worked as an
engineer before he founded the Ford Motor Company. His moving assembly line made the Model T cheap
enough for his own workers to buy.
]]></wiki_text>
</entity>
<entity wiki_title="Ford_Motor_Company" type="ORG" id="E0000030" name="Ford Motor Company">
<facts class="Infobox company">
<fact name="founder"><link entity_id="E0000029">Henry Ford</link></fact>
<fact name="founded">1903</fact>
<fact name="headquarters">Dearborn, Michigan</fact>
<fact name="industry">Automotive</fact>
</facts>
<wiki_text><![CDATA[Ford Motor Company

Ford Motor Company is an American carmaker with its headquarters in Dearborn, Michigan. Ford sells
cars, vans and pickup trucks such as the Mustang, the Transit and the F-150 through its dealers, and
runs assembly plants on several continents. Its shares trade in New York.
]]></wiki_text>
</entity>
</knowledge_base>
