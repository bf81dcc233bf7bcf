# A comment
-moon = { $case ->
   *[plain] Moon
    [owner] Moon's
    }
    .gender = feminine
bow = { -moon(case: "owner") } bow {"\u00e9{"}
    .hint =
        { bow } for { $player }

        at { NUMBER($price, maximumFractionDigits: 0) }
dice = { $count ->
    [one] a die, '#'
    [0] { -moon.gender ->
        [feminine] none
       *[other] {""}
    }
   *[many] { $count } dice
    }
rank = { NUMBER($place, type: "ordinal") ->
    [one] { $place }st
   *[other] { $who ->
        [me] { 1.5 }
       *[you] { DATETIME($now) }
    }
    }
