#!/bin/bash
# Fails where a folder of RosterStore names a type or a function of a later layer, or where one feature
# names another's. ARCHITECTURE.md has the picture.
set -eu
cd "$(dirname "$0")/../Sources/RosterStore"
layers=(
  Base/Support Base/SQLite Base/Text Base/Values Model/Declarations Model/Coding Merge Schema
  Engine/Catalog Engine/ChangeLog Engine/Reading Engine/Query Engine/Writing Engine/Database
  Evolution Lists API Features
)
# These stand outside the order. The two protocols let a lower layer call a higher one.
crossings=(Model/CustomCondition.swift Engine/Feature.swift API/Registration.swift)

unlisted=$(find . -name '*.swift' | cut -c3- |
  grep -vE "^($(IFS='|' && echo "${layers[*]}"))/" | grep -vxF "${crossings[@]/#/-e}" || true)
[ -z "$unlisted" ] || { echo "Scripts/layers.sh does not list: $unlisted"; exit 1; }

# A folder's lines without comments and string literals, apart from what those interpolate.
code() {
  find "$1" -name '*.swift' -not -name Registration.swift -print0 | xargs -0 perl -0777 -ne '
    s{//[^\n]*|""".*?"""|"(?:\\\([^()\n]*\)|\\.|[^"\\\n])*"}{
      my $text = $&; $text =~ m{^//} ? "" : join " ", $text =~ /\\\([^)]*\)|\n/g }gse;
    my $number = 0;
    print "Sources/RosterStore/$ARGV:", ++$number, ": $_\n" for split /\n/'
}

declared='^(?:@\w+ |public |package |final |indirect )*'
types="$declared(?:struct|class|enum|protocol|actor|typealias) \K\w+"
status=0

# Usage: forbid <folder> <folder that it may not use>…
forbid() {
  local folder=$1 names
  shift
  names=$(grep -rhoP "$types|${declared}func \K\w+\(" "$@" | sed 's/($/\\(/; s/\w$/&\\b/' | paste -sd'|')
  if [ -n "$names" ] && code "$folder" | grep -P "^\S+ .*(?<![\w.])(?:$names)"; then
    echo "$folder may not use that: see ARCHITECTURE.md."
    status=1
  fi
}

for ((layer = 1; layer < ${#layers[@]}; layer++)); do
  forbid "${layers[layer - 1]}" "${layers[@]:layer}"
done
for feature in Features/*; do
  forbid "$feature" $(ls -d Features/* | grep -vxF "$feature")
done
exit $status
