<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE items>
<items xmlns:a="urn:a">
  <li id="a" rare="true"><!-- c --><name><fr>Épée <b>fine</b> &amp; &#233;</fr></name>
    <tags kept="1"><li>a</li></tags><size x="1"/>
    <extra xml:space="preserve"><n unit="g">1.5</n><n><![CDATA[ <x> ]]></n></extra>
  </li>
</items>
