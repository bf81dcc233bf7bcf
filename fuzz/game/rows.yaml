- &first
  id: a
  name: |
    Épée
  size: { x: 0x10, y: .5 }
- <<: *first
  id: !!str b
  tags: [a, "b"]
---
- { id: c, like: a, rare: no, effect: { kind: hit, power: 1 } }
