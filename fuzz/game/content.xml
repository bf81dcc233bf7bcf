<office:document-content><office:automatic-styles><style:style style:name="h"><style:table-properties table:display="false"/></style:style></office:automatic-styles>
<office:body><office:spreadsheet><table:table table:name="S" table:style-name="h">
<table:table-row><table:table-cell><text:p>id</text:p></table:table-cell><table:table-cell><text:p>weight</text:p></table:table-cell></table:table-row>
<table:table-row table:number-rows-repeated="2"><table:table-cell table:number-rows-spanned="2"><text:p>a<text:s text:c="2"/><text:tab/></text:p></table:table-cell>
<table:table-cell office:value-type="float" office:value="2.5" table:formula="of:=1"><text:p>2,5 kg</text:p></table:table-cell>
<table:covered-table-cell table:number-columns-repeated="3" office:value-type="time" office:time-value="PT1H2M3.5S"/></table:table-row>
</table:table></office:spreadsheet></office:body></office:document-content>
