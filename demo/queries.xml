<?xml version="1.0" encoding="utf-8"?>
<kbpentlink>
  <query id="EL_DEMO_01"><name>Cambridge</name><docid>DEMO_001</docid><beg>190</beg><end>198</end></query>
  <query id="EL_DEMO_02"><name>MIT</name><docid>DEMO_001</docid><beg>235</beg><end>237</end></query>
  <query id="EL_DEMO_03"><name>Boston</name><docid>DEMO_001</docid><beg>357</beg><end>362</end></query>
  <query id="EL_DEMO_04"><name>Cambridge</name><docid>DEMO_002</docid><beg>172</beg><end>180</end></query>
  <query id="EL_DEMO_05"><name>Mercury</name><docid>DEMO_003</docid><beg>110</beg><end>116</end></query>
  <query id="EL_DEMO_06"><name>NASA</name><docid>DEMO_003</docid><beg>204</beg><end>207</end></query>
  <query id="EL_DEMO_07"><name>Massachusetts Institute of Technology</name><docid>DEMO_003</docid><beg>244</beg><end>280</end></query>
  <query id="EL_DEMO_08"><name>Queen</name><docid>DEMO_004</docid><beg>107</beg><end>111</end></query>
  <query id="EL_DEMO_09"><name>Mercury</name><docid>DEMO_004</docid><beg>166</beg><end>172</end></query>
  <query id="EL_DEMO_10"><name>Mercury</name><docid>DEMO_005</docid><beg>92</beg><end>98</end></query>
  <query id="EL_DEMO_11"><name>Amazon</name><docid>DEMO_005</docid><beg>248</beg><end>253</end></query>
  <query id="EL_DEMO_12"><name>Amazon</name><docid>DEMO_006</docid><beg>102</beg><end>107</end></query>
  <query id="EL_DEMO_13"><name>Ford</name><docid>DEMO_006</docid><beg>319</beg><end>322</end></query>
  <query id="EL_DEMO_14"><name>Washington</name><docid>DEMO_007</docid><beg>171</beg><end>180</end></query>
  <query id="EL_DEMO_15"><name>Tollgate Orchard Cooperative</name><docid>DEMO_007</docid><beg>295</beg><end>322</end></query>
  <query id="EL_DEMO_16"><name>Washington</name><docid>DEMO_008</docid><beg>108</beg><end>117</end></query>
  <query id="EL_DEMO_17"><name>Paris</name><docid>DEMO_009</docid><beg>109</beg><end>113</end></query>
  <query id="EL_DEMO_18"><name>Tollgate</name><docid>DEMO_010</docid><beg>169</beg><end>176</end></query>
  <query id="EL_DEMO_19"><name>Darwin</name><docid>DEMO_011</docid><beg>104</beg><end>109</end></query>
  <query id="EL_DEMO_20"><name>Henry Ford</name><docid>DEMO_012</docid><beg>92</beg><end>101</end></query>
</kbpentlink>
