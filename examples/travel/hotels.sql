CREATE SCHEMA IF NOT EXISTS agora_travel;
DROP TABLE IF EXISTS agora_travel.hotel;
CREATE TABLE agora_travel.hotel (id integer PRIMARY KEY, name text, city text, price numeric(6, 2));
INSERT INTO agora_travel.hotel VALUES
  (1, 'Harbour Light', 'Lisbon', 95), (2, 'Seven Hills', 'Lisbon', 140), (3, 'Old Granary', 'Krakow', 60),
  (4, 'Fjord House', 'Bergen', 210), (5, 'Salt Mine Inn', 'Krakow', 45), (6, 'Lemon Court', 'Naples', 80);
