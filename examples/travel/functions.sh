#!/bin/sh
# Prints the statements that publish functions.wasm:  agora sql -e "$(examples/travel/functions.sh)"
set -eu
module="X'$(od -An -v -tx1 "$(dirname "$0")/functions.wasm" | tr -d ' \n')'"

cat <<SQL
CREATE OR REPLACE FUNCTION rank_hotel(price DOUBLE PRECISION, rating DOUBLE PRECISION, fare DOUBLE PRECISION)
  RETURNS DOUBLE PRECISION PRICE 2 LANGUAGE WASM AS $module;
CREATE OR REPLACE FUNCTION legs(route TEXT)
  RETURNS TABLE (leg INTEGER, origin TEXT, destination TEXT) LANGUAGE WASM AS $module;
CREATE OR REPLACE AGGREGATE fair_rating(rating DOUBLE PRECISION)
  RETURNS DOUBLE PRECISION STATE BYTEA PARALLEL SAFE LANGUAGE WASM AS $module;
SQL
