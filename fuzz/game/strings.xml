<resources>
  <string name="a" product="default">l\'un "  \n" <b><xliff:g>%s</xliff:g></b> \u00e9</string>
  <item type="string" name="b">@string/a</item>
  <string-array name="c"><item>@null</item><item>@color/e</item></string-array>
  <plurals name="d"><item quantity="other">x</item></plurals>
</resources>
