<mediawiki xml:lang="en"><siteinfo><base>https://en.wikipedia.org/wiki/Main_Page</base></siteinfo>
<page><title>Regatta</title><ns>0</ns><revision><text>In [[Eastwick]], [[Ada Röe (rower)|Röe]] won the race on the [[Röe River|Röe]].</text></revision></page>
<page><title>Rowing</title><ns>0</ns><revision><text>The fastest sculler was [[Ada Roe|Röe]].</text></revision></page>
<page><title>Ada Roe</title><ns>0</ns><revision><text>#REDIRECT [[Ada Röe (rower)]]</text></revision></page>
</mediawiki>