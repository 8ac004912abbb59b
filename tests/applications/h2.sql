-- Tables on disk, indexes, joins, windows, recursion and a rolled-back transaction.
CREATE TABLE customer(id INT PRIMARY KEY, name VARCHAR(40) UNIQUE, region INT);
CREATE TABLE sale(id INT PRIMARY KEY, customer INT REFERENCES customer(id), amount DECIMAL(10, 2), sold DATE);
INSERT INTO customer SELECT x, CONCAT('customer ', x), MOD(x, 7) FROM SYSTEM_RANGE(1, 500);
INSERT INTO sale
    SELECT x, MOD(x * 31, 500) + 1, MOD(x * 7919, 100000) / 100.0, DATEADD(DAY, MOD(x, 365), DATE '2020-01-01')
    FROM SYSTEM_RANGE(1, 10000);
CREATE INDEX by_day ON sale(sold);
SELECT region, COUNT(*), SUM(amount), MEDIAN(amount) FROM sale JOIN customer ON customer.id = customer GROUP BY region ORDER BY region;
SELECT name, total, RANK() OVER (ORDER BY total DESC) AS place
    FROM (SELECT customer, SUM(amount) AS total FROM sale GROUP BY customer) JOIN customer ON id = customer
    ORDER BY place, name LIMIT 5;
WITH RECURSIVE fibonacci(n, a, b) AS (
    SELECT 1, CAST(0 AS BIGINT), CAST(1 AS BIGINT) UNION ALL SELECT n + 1, b, a + b FROM fibonacci WHERE n < 60
) SELECT a FROM fibonacci WHERE n = 60;
SET AUTOCOMMIT OFF;
DELETE FROM sale WHERE EXTRACT(MONTH FROM sold) < 7;
SELECT COUNT(*) FROM sale;
ROLLBACK;
SELECT COUNT(*), RAWTOHEX(HASH('SHA-256', LISTAGG(amount, ',') WITHIN GROUP (ORDER BY id))) FROM sale;
