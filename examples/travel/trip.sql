IMPORT FOREIGN SCHEMA agora_travel FROM SERVER hotels AT site1 INTO travel;
IMPORT FOREIGN SCHEMA public FROM SERVER flights AT site2 INTO travel;
IMPORT FOREIGN SCHEMA public FROM SERVER ratings AT site3 INTO travel;

SET budget = '1@10s, 0.1@1min';

SELECT h.name, h.city, h.price, f.fare, round(avg(r.stars), 2) AS stars,
       round(rank_hotel(h.price, avg(r.stars), f.fare)::numeric, 2) AS rank
FROM travel.hotel h
  JOIN (SELECT destination, min(fare) AS fare FROM travel.flight WHERE origin = 'Paris' GROUP BY 1) f ON f.destination = h.city
  JOIN travel.rating r ON r.hotel = h.id
GROUP BY h.name, h.city, h.price, f.fare
ORDER BY rank DESC;
