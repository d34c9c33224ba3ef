# After mvn package: docker build -t agora deploy
FROM eclipse-temurin:17-jre
RUN useradd --system agora && install -d -o agora -m 700 /var/lib/agora /invitations
COPY target/agora /opt/agora
COPY container/start-site /opt/agora/bin/
ENV PATH=/opt/agora/bin:$PATH
USER agora
VOLUME /var/lib/agora
EXPOSE 7401 7501
CMD ["start-site"]
