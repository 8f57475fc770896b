#!/bin/sh
# Fills the corpus of each target with sound inputs. Run it from this folder.
set -e
mkdir -p corpus/condition corpus/recording corpus/forgiving corpus/code
grep -ho 'when: "[^"]*"' ../assets/skills/*.ron | cut -d'"' -f2 | split -l 1 - corpus/condition/
cp ../assets/races/demo.ron ../assets/races/demo-classic.ron ../courses/kingsmead.ron corpus/forgiving
cp ../tests/app/home-v1/skills/* ../tests/app/home-v1/stable/* ../crates/formats/tests/samples/*.ron corpus/forgiving
printf 'name;style;speed;stamina;power;guts;wit;skills\nA;late;"1,100";9;9;5;7;201|402\n' > corpus/forgiving/sheet
printf '[{"speed":1,"stamina":1,"pow":1,"guts":1,"wiz":1,"wins":-1,"skill_array":[{"skill_id":201}]}]' > corpus/forgiving/roster
for code in ../crates/formats/tests/samples/v*-code.txt; do
    cut -d: -f2 "$code" | tr _- /+ | sed 's/$/==/' | base64 -d 2> /dev/null | gunzip > "corpus/code/$(basename "$code")"
done
runner='{"speed":1,"stamina":1,"power":1,"guts":1,"wisdom":1,"strategy":"Nige","skills":["201-1"],"aptitudes":{"turf":"A"}}'
printf '{"courseId":10101,"racedef":{"ground":"Good"},"pacer":{},"uma1":%s}' "$runner" > corpus/code/link
printf '\201\244data\202\255race_scenario\304\002ab\001\223\300\302\313\0\0\0\0\0\0\0\0' > corpus/code/message-pack
# One runner, two frames, her result and one event.
int() { for value; do printf "\\$value\\0\\0\\0"; done; }
one='\0\0\200\77'
{
    int 0 0 1 14 37 0 2 20 0 0 0 0
    printf "$one$one"
    int 0 0 0 0
    printf "$one"
    int 0 0
    printf "\0\0$one\1\0\0\0\0$one"
    int 0 1
    printf "\12\0$one\5\1\0\0\0\0"
} > corpus/recording/smallest
